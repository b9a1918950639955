"""Launches of other kernels, whose times must shape nothing in the model."""

from validate.code.table import SMS, K, M, Table, drawn, steps, zeros

TABLE = Table()
add, each = TABLE.add, TABLE.each


def movement() -> None:
    n = 10 * M
    for grid, block in [(SMS, 256), (4 * SMS, 512), (n // 128, 128)]:
        add("adam", "adam", grid, block, *[drawn("f32", n)] * 4, 0.001, n, tag=str(grid))
    n = 48 * M
    pixels = zeros("u8", n), drawn("u8", n, 0, 256), 20
    each("brighten", "brighten", n, [128, 512], *pixels)
    each("brighten", "brighten_packed", n // 16, [256], *pixels)
    n = 6 * M
    weights = drawn("i8", n, -127, 128), drawn("f32", n // 128)
    each("dequantize", "dequantize", n, [64, 384], zeros("f16", n), *weights)
    n = 24 * M
    each("gated_gelu", "gated_gelu", n // 2, [256, 1024], zeros("bf16", n), *[drawn("bf16", n, -3, 3)] * 2)
    frames = 3 * M
    args = zeros("f32", 6 * frames), drawn("f32", 6 * frames), 6, frames
    each("interleave", "interleave_by_frame", frames, [256], *args)
    each("interleave", "interleave_by_sample", 6 * frames, [256], *args)
    n = 3 * M
    each("vertices", "rotate_vertices", n, [64, 512], zeros("f32", 8 * n), drawn("f32", 8 * n), 0.8, 0.6)
    n = 6 * M
    for level, size in [("l1", 2 * K), ("l2", M), ("dram", 40 * M)]:
        positions = drawn("f32", n, 0, size)
        each(f"interpolate_{level}", "interpolate", n, [256], zeros("f32", n), drawn("f32", size + 2), positions)
    queries = drawn("i32", M, 0, 12 * M)
    each("search", "lower_bound", M, [128, 1024], zeros("i32", M), steps("i32", 4 * M, 3), queries, 4 * M)
    n = 8 * M
    for scatters, tag in enumerate(["gather", "scatter"]):
        add(
            "reverse_bits",
            "reverse_bits",
            n // 256,
            256,
            zeros("f32", 2 * n),
            drawn("f32", 2 * n),
            23,
            scatters,
            tag=tag,
        )
    each("visited", "mark_visited", 4 * M, [256], zeros("u8", 12 * M), drawn("i32", 4 * M, 0, 12 * M))
    images, channels, area = 32, 192, 56 * 56
    args = zeros("f16", images * channels * area), drawn("f16", images * channels * area), channels, area
    each("channels_last", "channels_last", (area, channels, images), [(64, 4, 1), (8, 32, 1)], *args)
    for pad in (0, 2):
        add("channels_last", f"channels_last_staged<{pad}>", (area // 64, channels // 64, images), (64, 4), *args)


def images() -> None:
    size = 3840, 2160
    n = size[0] * size[1]
    each("sobel", "sobel", size, [(64, 4), (12, 12), (2, 64)], zeros("u8", n), drawn("u8", n, 0, 256), *size)
    n = 4000
    each("median", "median_of_nine", (n, n), [(16, 16), (32, 32)], zeros("f32", n * n), drawn("f32", n * n), n)
    n = 4608
    args = zeros("f32", n * n), drawn("f32", n * (n + 16)), n
    each("smooth", "smooth_columns", (n, n), [(256, 1), (32, 16), (8, 8)], *args)
    n = 288
    each("wave", "wave_step", (n, n, n), [(32, 4, 4), (96, 1, 1), (4, 8, 8)], *[drawn("f32", n**3)] * 3, n)
    n = 2 * M
    each("diffuse", "diffuse", n, [64, 1024], zeros("f64", n), drawn("f64", n), 64, shared_each=16)
    n, channels = 128, 64
    planes = zeros("f32", channels * n * n), drawn("f32", channels * (n + 2) ** 2), drawn("f32", 9 * channels**2)
    each("layer", "convolution_layer", (n, n, channels), [(32, 8, 1), (8, 8, 1)], *planes, channels, n)


def statistics() -> None:
    rows, columns = 8000, 4 * K
    table = drawn("f32", rows * columns)
    for parts in (4, 64, 2000):
        add(
            "means",
            "column_means",
            (columns // 128, parts),
            128,
            zeros("f32", columns),
            table,
            rows,
            columns,
            tag=str(parts),
        )
    for block in (128, 1024):
        add("arg_max", "arg_max", 96, block, zeros("i32", 96), drawn("f32", 96 * 50000), 50000)
    n = 8 * M
    for pad in (0, 1):
        each("scan", f"exclusive_scan<{pad}>", n // 2, [512], zeros("f32", n), drawn("f32", n), shared_each=9)
    n = 3 * M
    for entry in ("count_letters", "count_letters_staged"):
        add("letters", entry, 2 * SMS, 512, zeros("u32", 128), drawn("u8", n, 97, 123), n)
    for cells in (500, 2 * M):
        each(f"deposit_{cells}", "deposit_charge", 2 * M, [256], zeros("f64", cells + 2), drawn("f32", 2 * M, 0, cells))
    n = 8 * M
    for by_block, tag in enumerate(["warps", "blocks"]):
        add("inside", "count_inside", n // 512, 512, zeros("u64", 1), drawn("f32", 2 * n, 0, 1), by_block, tag=tag)
    rows, width = 4 * K, 5 * K
    for block in (64, 640):
        add("rms_norm", "rms_norm", rows, block, zeros("f32", rows * width), drawn("f32", rows * width), width // 4)
    rows = 192 * K
    each("log_softmax", "log_softmax", rows, [32, 256], zeros("f32", 20 * rows), drawn("f32", 20 * rows), 20)


def algebra() -> None:
    n, depth = 2 * K, 96
    args = zeros("f32", n * n), drawn("f32", n * depth), drawn("f32", n * depth), n, depth
    each("distances", "distances", (n, n), [(16, 16), (4, 64)], *args)
    for many, pad in [(1, 0), (1, 1), (8, 1)]:
        add("distances", f"distances_staged<{many}, {pad}>", (n // 32, n // 32), (32, 32 // many), *args)
    rows, words = 14 * K, K
    for warps in (1, 8):
        weights = drawn("u32", rows * words, 0, 2**32 - 1)
        add(
            "nibbles",
            "gemv_nibbles",
            rows // warps,
            (32, warps),
            zeros("f32", rows),
            weights,
            drawn("f32", 8 * words),
            words,
        )
    for job, rows, n, depth in [("linear", 4 * K, 3 * K, K), ("linear_few_rows", 64, 4 * K, 4 * K)]:
        factors = drawn("bf16", rows * depth, -1, 1), drawn("bf16", depth * n, -1, 1)
        for pad in (0, 8):
            add(job, f"linear_layer<{pad}>", (n // 64, rows // 64), 128, zeros("f32", rows * n), *factors, n, depth)
    n, keys = 128 * K, 4 * K
    vectors = drawn("bf16", 8 * n, -1, 1), drawn("bf16", 16 * keys, -1, 1)
    each("scores", "score_keys", n, [64, 512], zeros("f32", n), *vectors, keys)
    nodes, most, width = 96 * K, 24, 64
    features = zeros("f32", nodes * width), drawn("f32", nodes * width)
    edges = drawn("i32", nodes * most, 0, nodes), drawn("i32", nodes, 1, most + 1)
    for x, y in [(64, 2), (4, 64)]:
        add("neighbours", "gather_neighbours", nodes // y, (x, y), *features, *edges, most, width)
    n = 6000
    for block in (32, 512):
        add("triangular", "triangular_product", n, block, zeros("f64", n), drawn("f64", n * n), drawn("f64", n), n)


def simulations() -> None:
    n = 20 * K
    each(
        "atoms", "lennard_jones", n, [32, 160, 1024], zeros("f32", 4 * n), drawn("f32", 4 * n, 0, 30), n, shared_each=16
    )
    n = 3 * M
    for element, name in [("f32", "float"), ("f64", "double")]:
        each(f"kepler_{element}", f"solve_kepler<{name}>", n, [192], zeros(element, n), drawn(element, n, 0, 6), 0.3)
    each("walk", "random_walk", 300 * K, [96, 1024], zeros("f32", 300 * K), 200)
    each("hash", "hash_records", M, [256], zeros("u64", M), drawn("u8", 40 * M, 0, 256), 40)
    for staged in ("false", "true"):
        each("scramble", f"scramble<{staged}>", M, [256], zeros("u32", M), drawn("u32", M, 0, 2**32 - 1), 20)
    each("sort", "sort_in_warps", 3 * M, [32, 256], zeros("f32", 3 * M), drawn("f32", 3 * M))
    n = 384 * K
    each("insertion", "insertion_median", n, [128], zeros("f32", n), drawn("f32", 25 * n), 25)
    for blocks in (1, 2):
        each("squares", f"square_matrices<{blocks}>", M, [1024], zeros("f32", M), 20)
    each("fractions", "reduce_fractions", 4 * M, [256], zeros("u32", 4 * M), *[drawn("u32", 4 * M, 1, 10**9)] * 2)
    n = 2560
    each("rays", "march_rays", (n, n), [(8, 4), (16, 16), (512, 1)], zeros("f32", n * n), n)
    tasks = 3000
    args = zeros("f32", 256 * tasks), drawn("i32", tasks, 1000, 200000)
    add("integrals", "integrals", tasks, 256, *args)
    for grid in (SMS, 6 * SMS):
        add("integrals", "integrals_from_queue", grid, 256, *args, zeros("u32", 1), tasks, tag=str(grid))


for part in (movement, images, statistics, algebra, simulations):
    part()

PAIRED = """adam brighten gated_gelu interleave vertices search channels_last median smooth wave diffuse layer means
scan rms_norm distances nibbles linear scores neighbours triangular atoms kepler_f64 walk fractions rays integrals"""
PAIRS = TABLE.pairs(PAIRED.split(), 25, seed=2)
