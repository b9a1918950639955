// Dense and sparse products, without tensor cores.

__global__ void product(float *c, const float *a, const float *b, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// A block of SIDE x SIDE threads, each with EACH x EACH results.
template <typename T, int SIDE, int EACH>
__global__ void product_staged(T *c, const T *a, const T *b, int n) {
    constexpr int TILE = SIDE * EACH, DEPTH = EACH > 1 ? 16 : SIDE;
    __shared__ T left[TILE][DEPTH], right[DEPTH][TILE];
    int t = threadIdx.y * SIDE + threadIdx.x;
    T sums[EACH][EACH] = {};
    for (int first = 0; first < n; first += DEPTH) {
#pragma unroll
        for (int part = 0; part < TILE * DEPTH / (SIDE * SIDE); part++) {
            int i = part * SIDE * SIDE + t;
            left[i / DEPTH][i % DEPTH] = a[(blockIdx.y * TILE + i / DEPTH) * n + first + i % DEPTH];
            right[i / TILE][i % TILE] = b[(first + i / TILE) * n + blockIdx.x * TILE + i % TILE];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += left[threadIdx.y + i * SIDE][k] * right[k][threadIdx.x + j * SIDE];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            c[(blockIdx.y * TILE + threadIdx.y + i * SIDE) * n + blockIdx.x * TILE + threadIdx.x + j * SIDE] =
                sums[i][j];
}

__global__ void gemv_threads(float *y, const float *a, const float *x, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < columns; k++)
        sum += a[(size_t)row * columns + k] * x[k];
    y[row] = sum;
}

__global__ void gemv_warps(float *y, const float *a, const float *x, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    float sum = 0;
    for (int k = threadIdx.x % 32; k < columns; k += 32)
        sum += a[(size_t)row * columns + k] * x[k];
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        y[row] = sum;
}

// ELLPACK-R: entries lie column by column, and each row has its own length.
__global__ void spmv_padded(float *y, const float *values, const int *columns, const int *lengths,
                            const float *x, int rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < lengths[row]; k++)
        sum += values[k * rows + row] * x[columns[k * rows + row]];
    y[row] = sum;
}

// CSR, with LANES threads on a row.
template <int LANES>
__global__ void spmv_groups(float *y, const float *values, const int *columns, const int *starts,
                            const float *x) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / LANES;
    float sum = 0;
    for (int k = starts[row] + threadIdx.x % LANES; k < starts[row + 1]; k += LANES)
        sum += values[k] * __ldg(x + columns[k]);
    for (int distance = LANES / 2; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance, LANES);
    if (threadIdx.x % LANES == 0)
        y[row] = sum;
}

void *instances[] = {(void *)product_staged<float, 16, 1>,
                     (void *)product_staged<float, 32, 1>,
                     (void *)product_staged<float, 16, 4>,
                     (void *)product_staged<float, 16, 8>,
                     (void *)product_staged<double, 16, 4>,
                     (void *)spmv_groups<1>,
                     (void *)spmv_groups<8>,
                     (void *)spmv_groups<32>};
