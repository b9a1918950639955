// Kernels that are bound by their instructions.

template <typename T> __global__ void potential(T *out, const T *x, const T *y, const T *charge, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T sum = 0;
    for (int j = 0; j < n; j++) {
        T dx = x[j] - x[i], dy = y[j] - y[i];
        sum += charge[j] * rsqrt(dx * dx + dy * dy + T(0.01));
    }
    out[i] = sum;
}

// The smoothed density at each particle, from tiles of the first `count`.
__global__ void density_staged(float *density, const float4 *particles, int count) {
    extern __shared__ float4 staged[];
    float4 own = particles[blockIdx.x * blockDim.x + threadIdx.x];
    float sum = 0;
    for (int base = 0; base < count; base += blockDim.x) {
        __syncthreads();
        staged[threadIdx.x] = particles[base + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < blockDim.x; k++) {
            float4 other = staged[k];
            float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            sum += other.w * __expf(-4 * (x * x + y * y + z * z));
        }
    }
    density[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <typename T> __global__ void great_circle(T *out, const T *latitude, const T *longitude) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T north = sin((latitude[i] - T(0.3)) / 2), east = sin((longitude[i] - T(0.1)) / 2);
    out[i] = 2 * asin(sqrt(north * north + T(0.95) * cos(latitude[i]) * east * east));
}

template <typename T> __global__ void grow(T *values, T exponent, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T x = T(1) + T(i % 1000) / 1000;
    for (int step = 0; step < steps; step++)
        x = pow(x, exponent) + log(x + 1) / exp(x);
    values[i] = x;
}

__global__ void logistic_map(float *out, float rate, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = 0.1f + 1e-7f * i;
    for (int step = 0; step < steps; step++)
        x = rate * x * (1 - x);
    out[i] = x;
}

__global__ void mix_bits(unsigned long long *out, int rounds) {
    unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x, x = i;
    for (int round = 0; round < rounds; round++) {
        x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull;
        x = (x << 27 | x >> 37) + round;
    }
    out[i] = x;
}

template <typename T> __global__ void power_modulo(T *out, T modulus, unsigned exponent) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T base = i % modulus, result = 1;
    for (; exponent; exponent /= 2, base = base * base % modulus)
        if (exponent % 2)
            result = result * base % modulus;
    out[i] = result;
}

__global__ void best_match(int *out, const int *__restrict__ signal, const int *__restrict__ codes,
                           int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, own = signal[i], best = 0;
    for (int code = 0; code < count; code++)
        best = max(best, __dp4a(own, codes[code], __popc(own ^ codes[code])));
    out[i] = best;
}

__global__ void bitonic_sort(int *out, const int *in) {
    extern __shared__ int keys[];
    int t = threadIdx.x;
    keys[t] = in[blockIdx.x * blockDim.x + t];
    for (int size = 2; size <= blockDim.x; size *= 2)
        for (int distance = size / 2; distance; distance /= 2) {
            __syncthreads();
            int other = t ^ distance;
            if (other > t && (keys[t] > keys[other]) == !(t & size)) {
                int key = keys[t];
                keys[t] = keys[other];
                keys[other] = key;
            }
        }
    __syncthreads();
    out[blockIdx.x * blockDim.x + t] = keys[t];
}

// Each thread has an index of its own into constant memory, unless `spread` is 1.
__constant__ float levels[1024] = {1, 2, 3};

__global__ void sum_levels(float *out, int spread, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, first = i % spread;
    float sum = 0;
    for (int step = 0; step < steps; step++)
        sum += levels[(first + step) & 1023];
    out[i] = sum;
}

void *instances[] = {(void *)potential<float>,
                     (void *)potential<double>,
                     (void *)great_circle<float>,
                     (void *)great_circle<double>,
                     (void *)grow<float>,
                     (void *)grow<double>,
                     (void *)power_modulo<unsigned>,
                     (void *)power_modulo<unsigned long long>};
