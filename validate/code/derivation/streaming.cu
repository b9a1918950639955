// Kernels that only move data.

template <typename T> __global__ void increment(T *out, const T *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] + 1;
}

__global__ void set_all(float *out, float value, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = value;
}

__global__ void saxpy(float *y, const float *x, float a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

__global__ void saxpy_loop(float *__restrict__ y, const float *__restrict__ x, float a, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] += a * x[i];
}

__global__ void saxpy_vector(float4 *y, const float4 *x, float a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        float4 u = x[i], v = y[i];
        y[i] = make_float4(v.x + a * u.x, v.y + a * u.y, v.z + a * u.z, v.w + a * u.w);
    }
}

// As on a CPU: each thread has a piece of its own.
__global__ void saxpy_pieces(float *y, const float *x, float a, int n) {
    int piece = n / (gridDim.x * blockDim.x);
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * piece;
    for (int i = first; i < first + piece; i++)
        y[i] += a * x[i];
}

__global__ void copy_strided(float *out, const float *in, int out_stride, int in_stride, int shift, int n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i * out_stride + shift] = in[i * in_stride + shift];
}

struct Account {
    float balance, rate, fee, limit;
    int owner, branch, opened;
};

__global__ void add_interest(Account *accounts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        accounts[i].balance += accounts[i].balance * accounts[i].rate - accounts[i].fee;
}

struct Ledger {
    float *balance;
    const float *rate, *fee;
    int count;
};

__global__ void add_interest_columns(Ledger ledger) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < ledger.count)
        ledger.balance[i] += ledger.balance[i] * ledger.rate[i] - ledger.fee[i];
}

__global__ void to_grey(unsigned char *grey, const unsigned char *rgb, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        const unsigned char *pixel = rgb + 3 * (y * width + x);
        grey[y * width + x] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
    }
}

__global__ void sum_lookups(float *out, const float *table, const int *keys, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = table[keys[i]] + table[keys[n + i]];
}

__global__ void scatter(float *table, const float *values, const int *keys, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        table[keys[i]] = values[i];
}

__global__ void embed(float *out, const float *table, const int *tokens, int width) {
    const float *row = table + (size_t)tokens[blockIdx.x] * width;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[(size_t)blockIdx.x * width + i] = row[i];
}

__global__ void follow_links(int *out, const int *next, int hops) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, node = i;
    for (int hop = 0; hop < hops; hop++)
        node = next[node];
    out[i] = node;
}

template <bool WRITE_ROWS> __global__ void flip(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    if (WRITE_ROWS)
        out[y * n + x] = in[x * n + y];
    else
        out[x * n + y] = in[y * n + x];
}

template <typename T, int PITCH> __global__ void flip_staged(T *out, const T *in, int n) {
    __shared__ T stage[32 * PITCH];
    in += 32 * (blockIdx.y * n + blockIdx.x);
    out += 32 * (blockIdx.x * n + blockIdx.y);
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        stage[threadIdx.x * PITCH + row] = in[row * n + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        out[row * n + threadIdx.x] = stage[row * PITCH + threadIdx.x];
}

void *instances[] = {(void *)increment<unsigned char>,
                     (void *)increment<short>,
                     (void *)increment<float>,
                     (void *)increment<double>,
                     (void *)flip<true>,
                     (void *)flip<false>,
                     (void *)flip_staged<float, 32>,
                     (void *)flip_staged<float, 33>,
                     (void *)flip_staged<double, 32>,
                     (void *)flip_staged<double, 33>};
