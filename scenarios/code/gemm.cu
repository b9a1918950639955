// C = A B for row-major n x n matrices, where n is a multiple of 128. A block of 256 threads computes a tile
// of 128 x 128, and a thread four pieces of 4 x 4 in it.

constexpr int TILE = 128, HALF = TILE / 2, DEPTH = 8;

__device__ float4 &four(float &first) {
    return reinterpret_cast<float4 &>(first);
}

__device__ float4 four(const float &first) {
    return reinterpret_cast<const float4 &>(first);
}

extern "C" __global__ void __launch_bounds__(256, 2) gemm(float *c, const float *a, const float *b, int n) {
    // Two of each, so that one barrier per step is enough. A's is transposed.
    __shared__ __align__(16) float a_tile[2][DEPTH][TILE + 4], b_tile[2][DEPTH][TILE];
    int thread = threadIdx.x, row = thread / 16 * 4, column = thread % 16 * 4;
    int a_row = thread / 2, a_depth = thread % 2 * 4, b_depth = thread / 32, b_column = thread % 32 * 4;
    a += (blockIdx.y * TILE + a_row) * n + a_depth;
    b += b_depth * n + blockIdx.x * TILE + b_column;

    float sum[8][8] = {};
    float4 next_a = four(*a), next_b = four(*b);
    for (int start = 0, side = 0; start < n; start += DEPTH, side ^= 1) {
        a_tile[side][a_depth][a_row] = next_a.x;
        a_tile[side][a_depth + 1][a_row] = next_a.y;
        a_tile[side][a_depth + 2][a_row] = next_a.z;
        a_tile[side][a_depth + 3][a_row] = next_a.w;
        four(b_tile[side][b_depth][b_column]) = next_b;
        __syncthreads();
        if (start + DEPTH < n) {
            next_a = four(a[start + DEPTH]);
            next_b = four(b[(start + DEPTH) * n]);
        }
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            __align__(16) float left[8], right[8];
            for (int half = 0; half < 2; half++) {
                four(left[4 * half]) = four(a_tile[side][k][row + HALF * half]);
                four(right[4 * half]) = four(b_tile[side][k][column + HALF * half]);
            }
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++)
                    sum[i][j] += left[i] * right[j];
        }
    }

    c += (blockIdx.y * TILE + row) * n + blockIdx.x * TILE + column;
#pragma unroll
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j += 4)
            four(c[(i / 4 * HALF + i % 4) * n + j / 4 * HALF]) = {sum[i][j], sum[i][j + 1], sum[i][j + 2],
                                                                  sum[i][j + 3]};
}
