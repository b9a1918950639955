// Arithmetic, divergence, local memory and uneven work.

__global__ void lennard_jones(float4 *forces, const float4 *atoms, int n) {
    extern __shared__ float4 near[];
    float4 own = atoms[blockIdx.x * blockDim.x + threadIdx.x], force = {};
    for (int first = 0; first < n; first += blockDim.x) {
        near[threadIdx.x] = atoms[first + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < blockDim.x; j++) {
            float dx = own.x - near[j].x, dy = own.y - near[j].y, dz = own.z - near[j].z;
            float inverse = __fdividef(1, dx * dx + dy * dy + dz * dz + 0.1f);
            float sixth = inverse * inverse * inverse, size = inverse * sixth * (48 * sixth - 24);
            force.x += size * dx;
            force.y += size * dy;
            force.z += size * dz;
        }
        __syncthreads();
    }
    forces[blockIdx.x * blockDim.x + threadIdx.x] = force;
}

template <typename T> __global__ void solve_kepler(T *angles, const T *anomalies, T eccentricity) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T e = anomalies[i];
    for (int step = 0; step < 4; step++)
        e -= (e - eccentricity * sin(e) - anomalies[i]) / (1 - eccentricity * cos(e));
    angles[i] = atan2(sqrt(1 - eccentricity * eccentricity) * sin(e), cos(e) - eccentricity);
}

__device__ unsigned next_random(unsigned &state) {
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

__global__ void random_walk(float *out, int steps) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, state = 2654435761u * (i + 1);
    float position = 0;
    for (int step = 0; step < steps; step++) {
        float radius = sqrtf(-2 * logf((next_random(state) >> 8) * 0x1p-24f + 0x1p-25f));
        position += radius * cospif(next_random(state) * 0x1p-31f);
    }
    out[i] = position;
}

__global__ void hash_records(unsigned long long *hashes, const unsigned char *records, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long hash = 14695981039346656037ull;
    for (int k = 0; k < length; k++)
        hash = (hash ^ records[i * length + k]) * 1099511628211ull;
    hashes[i] = hash;
}

__constant__ unsigned substitution[256] = {99, 7, 201, 54};

template <bool STAGED> __global__ void scramble(unsigned *out, const unsigned *in, int rounds) {
    __shared__ unsigned copy[256];
    if (STAGED) {
        for (int i = threadIdx.x; i < 256; i += blockDim.x)
            copy[i] = substitution[i];
        __syncthreads();
    }
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned word = in[i];
    for (int round = 0; round < rounds; round++)
        word = __funnelshift_l(word, word, 11) * 5 + (STAGED ? copy[word & 255] : substitution[word & 255]);
    out[i] = word;
}

__global__ void sort_in_warps(float *out, const float *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    float key = in[i];
    for (int size = 2; size <= 32; size *= 2)
        for (int distance = size / 2; distance; distance /= 2) {
            float other = __shfl_xor_sync(~0u, key, distance);
            key = !(lane & size) == !(lane & distance) ? fminf(key, other) : fmaxf(key, other);
        }
    out[i] = key;
}

__global__ void insertion_median(float *out, const float *in, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sorted[32];
    for (int k = 0; k < count; k++) {
        float value = in[k * gridDim.x * blockDim.x + i];
        int place = k;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    out[i] = sorted[count / 2];
}

// With 2 blocks of 1024 threads on an SM, its two matrices do not fit the registers.
template <int BLOCKS> __global__ void __launch_bounds__(1024, BLOCKS) square_matrices(float *out, int times) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float m[25], next[25], trace = 0;
#pragma unroll
    for (int k = 0; k < 25; k++)
        m[k] = 0.2f + 1e-9f * i * k;
#pragma unroll 1
    for (int time = 0; time < times; time++) {
#pragma unroll
        for (int k = 0; k < 25; k++) {
            next[k] = 0;
            for (int j = 0; j < 5; j++)
                next[k] += m[k / 5 * 5 + j] * m[5 * j + k % 5];
        }
#pragma unroll
        for (int k = 0; k < 25; k++)
            m[k] = next[k];
    }
    for (int k = 0; k < 25; k += 6)
        trace += m[k];
    out[i] = trace;
}

__device__ __noinline__ unsigned common_divisor(unsigned a, unsigned b) {
    while (b) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

__global__ void reduce_fractions(unsigned *out, const unsigned *numerators, const unsigned *denominators) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = numerators[i] / common_divisor(numerators[i], denominators[i]);
}

// Rays step towards a ball above a floor, until they hit or leave.
__global__ void march_rays(float *depths, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float u = 2.f * column / n - 1, v = 1 - 2.f * row / n, scale = rsqrtf(u * u + v * v + 1), depth = 0;
    for (int step = 0; step < 200 && depth < 100; step++) {
        float x = u * scale * depth, y = v * scale * depth, z = scale * depth - 3;
        float gap = fminf(sqrtf(x * x + y * y + z * z) - 1, y + 1.2f);
        if (gap < 1e-3f)
            break;
        depth += gap;
    }
    depths[row * n + column] = depth;
}

__device__ float integrate(int task, int samples) {
    float sum = 0;
    for (int k = threadIdx.x; k < samples; k += blockDim.x)
        sum += __expf(-1e-4f * k) * __cosf(1e-3f * k * task);
    return sum;
}

__global__ void integrals(float *out, const int *samples) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = integrate(blockIdx.x, samples[blockIdx.x]);
}

__global__ void integrals_from_queue(float *out, const int *samples, unsigned *head, unsigned tasks) {
    __shared__ unsigned drawn;
    while (true) {
        __syncthreads();
        if (threadIdx.x == 0)
            drawn = atomicInc(head, ~0u);
        __syncthreads();
        unsigned task = drawn;
        if (task >= tasks)
            break;
        out[task * blockDim.x + threadIdx.x] = integrate(task, samples[task]);
    }
}

void *instances[] = {(void *)solve_kepler<float>, (void *)solve_kepler<double>, (void *)scramble<false>,
                     (void *)scramble<true>,      (void *)square_matrices<1>,   (void *)square_matrices<2>};
