"""The launches on which the model of a kernel's code was developed."""

from validate.code.table import SMS, K, M, Table, cover, drawn, steps, zeros

TABLE = Table()
add, each = TABLE.add, TABLE.each


def streaming() -> None:
    for element, name, n in [("u8", "unsigned char", 64 * M), ("i16", "short", 32 * M), ("f64", "double", 16 * M)]:
        each(f"increment_{element}", f"increment<{name}>", n, [256], zeros(element, n), drawn(element, n, 0, 99), n)
    each("increment_l2", "increment<float>", 2 * M, [32, 128, 1024], zeros("f32", 2 * M), drawn("f32", 2 * M), 2 * M)
    each("increment_near_l2", "increment<float>", 5 * M, [256], zeros("f32", 5 * M), drawn("f32", 5 * M), 5 * M)
    each("set_all", "set_all", 32 * M, [256], zeros("f32", 32 * M), 1.5, 32 * M)
    for job, n in [("saxpy", 24 * M), ("saxpy_l2", 3 * M)]:
        args = drawn("f32", n), drawn("f32", n), 0.5, n
        each(job, "saxpy", n, [96, 256, 1024] if job == "saxpy" else [256], *args)
        each(job, "saxpy_vector", n // 4, [256], *args)
        add(job, "saxpy_loop", 2 * SMS, 256, *args)
        add(job, "saxpy_pieces", 768, 256, *args)
    for job, n, out, into, shift in [
        ("shifted", 16 * M, 1, 1, 3),
        ("read_stride_4", 8 * M, 1, 4, 0),
        ("read_stride_16", 4 * M, 1, 16, 0),
        ("read_stride_64", M, 1, 64, 0),
        ("write_stride_2", 16 * M, 2, 1, 0),
        ("write_stride_16", 4 * M, 16, 1, 0),
        ("write_stride_4_l2", M, 4, 1, 0),
    ]:
        buffers = zeros("f32", n * out + shift), drawn("f32", n * into + shift)
        each(job, "copy_strided", n, [256], *buffers, out, into, shift, n)
    n = 8 * M
    each("interest", "add_interest", n, [256], drawn("f32", 7 * n, 0, 0.01), n)
    each("interest", "add_interest_columns", n, [256], [*[drawn("f32", n, 0, 0.01)] * 3, {"i32": n}])
    n = 6000 * 4000
    each("grey", "to_grey", (6000, 4000), [(32, 8), (10, 10)], zeros("u8", n), drawn("u8", 3 * n, 0, 256), 6000, 4000)


def indirect() -> None:
    n = 4 * M
    for level, size in [("l1", 8 * K), ("past_l1", 128 * K), ("l2", 3 * M), ("dram", 48 * M)]:
        keys = drawn("i32", 2 * n, 0, size)
        each(f"lookups_{level}", "sum_lookups", n, [256], zeros("f32", n), drawn("f32", size), keys, n)
    for level, size in [("l2", M), ("dram", 48 * M)]:
        each(f"scatter_{level}", "scatter", n, [256], zeros("f32", size), drawn("f32", n), drawn("i32", n, 0, size), n)
    for block in (64, 768):
        rows = zeros("f32", 16 * K * 768), drawn("f32", 50000 * 768)
        add("embed", "embed", 16 * K, block, *rows, drawn("i32", 16 * K, 0, 50000), 768)
    for level, size in [("l2", M), ("dram", 48 * M)]:
        add(f"links_{level}", "follow_links", 64, 64, zeros("i32", 4 * K), drawn("i32", size, 0, size), 100)


def transposes() -> None:
    n = 5120
    args = zeros("f32", n * n), drawn("f32", n * n), n
    each("flip", "flip<false>", (n, n), [(32, 8), (8, 32)], *args)
    each("flip", "flip<true>", (n, n), [(32, 8), (256, 1)], *args)
    for pitch, rows in [(32, 8), (33, 8), (33, 32)]:
        add("flip", f"flip_staged<float, {pitch}>", (n // 32, n // 32), (32, rows), *args)
    n = 1280
    args = zeros("f64", n * n), drawn("f64", n * n), n
    for pitch in (32, 33):
        add("flip_l2", f"flip_staged<double, {pitch}>", (n // 32, n // 32), (32, 4), *args)


def stencils() -> None:
    n = 8 * M
    signal = zeros("f32", n), drawn("f32", n + 64)
    each("fir", "fir", n, [256], *signal, drawn("f32", 48), 48, n)
    add("fir", "fir_staged", n // 256, 256, *signal, 48, shared=4 * (256 + 48))
    for job, n in [("relax", 5000), ("relax_l2", 1500)]:
        image = zeros("f32", n * n), drawn("f32", n * n), n
        each(job, "relax_nine", (n, n), [(32, 8), (4, 64), (20, 20)] if job == "relax" else [(128, 1)], *image)
    n = 3072
    image = zeros("f32", n * n), drawn("f32", n * n), n
    each("convolve", "convolve", (n, n), [(32, 4), (8, 8)], *image)
    for x, y in [(16, 16), (32, 32)]:
        add("convolve", "convolve_staged", cover((n, n), (x, y)), (x, y), *image, shared=4 * (x + 4) * (y + 4))
    n = 256
    volume = zeros("f64", n**3), drawn("f64", n**3), n
    each("laplace", "laplace", (n, n, n), [(64, 2, 2), (8, 8, 8)], *volume)
    each("laplace", "laplace_marching", (n, n), [(32, 4)], *volume)


def reductions() -> None:
    n = 16 * M
    vectors = zeros("f32", n // 64), drawn("f32", n), drawn("f32", n)
    each("dot", "dot_tree<true>", n, [256], *vectors, shared_each=4)
    each("dot", "dot_tree<false>", n, [64, 256, 1024], *vectors, shared_each=4)
    for grid in (SMS, 8 * SMS, 16 * K):
        add("dot", "dot_warps", grid, 256, zeros("f32", 1), *vectors[1:], n, tag=str(grid))
    each("sum_atomically", "sum_atomically", M // 4, [256], zeros("f32", 1), drawn("f32", M // 4))
    n = 8 * M
    counts = zeros("i32", n), drawn("i32", n, 0, 100)
    each("scan", "scan_doubling", n, [512], *counts, shared_each=4)
    each("scan", "scan_warps", n, [512], *counts)
    n = 2 * M
    for element, name, sizes in [("i32", "int", (1, 8, 1000, M)), ("f32", "float", (32, 4096, 32 * M))]:
        for bins in sizes:
            job = f"by_key_{element}_{bins}"
            args = zeros(element, bins), drawn("i32", n, 0, bins), drawn(element, n, 1, 9), n
            each(job, f"add_by_key<{name}>", n, [256], *args)
            if bins <= 4096:
                add(job, f"add_by_key_staged<{name}>", 4 * SMS, 256, *args, bins, shared=4 * bins)
    n = 4 * M
    each("keep_above", "keep_above", n, [256], zeros("f32", n), zeros("i32", 1), drawn("f32", n), 1.2)
    rows, width = 8 * K, 2000
    table = zeros("f32", rows * width), drawn("f32", rows * width)
    add("softmax", "softmax_online", rows // 4, (32, 4), *table, width)
    add("softmax", "softmax.ptx", rows, 256, *table, width, 0, 0, shared=32)
    for block in (32, 256, 1024):
        add("layer_norm", "layer_norm", rows, block, *table, drawn("f32", width), width)


def products() -> None:
    for job, n in [("product", 1536), ("product_small", 256)]:
        args = zeros("f32", n * n), drawn("f32", n * n), drawn("f32", n * n), n
        each(job, "product", (n, n), [(32, 8), (4, 32)] if job == "product" else [(16, 16)], *args)
        for side, many in [(16, 1), (32, 1), (16, 4), (16, 8)] if job == "product" else [(16, 1), (16, 4)]:
            add(job, f"product_staged<float, {side}, {many}>", (n // side // many,) * 2, (side, side), *args)
    n = K
    args = zeros("f64", n * n), drawn("f64", n * n), drawn("f64", n * n), n
    add("product_f64", "product_staged<double, 16, 4>", (n // 64, n // 64), (16, 16), *args)
    rows, columns = 16 * K, 2 * K
    args = zeros("f32", rows), drawn("f32", rows * columns), drawn("f32", columns), columns
    each("gemv", "gemv_threads", rows, [64, 512], *args)
    each("gemv", "gemv_warps", 32 * rows, [256], *args)
    rows = 256 * K
    entries = zeros("f32", rows), drawn("f32", 40 * rows), drawn("i32", 40 * rows, 0, rows)
    each("spmv_ragged", "spmv_padded", rows, [128], *entries, drawn("i32", rows, 1, 41), drawn("f32", rows), rows)
    for lanes in (1, 8, 32):
        each("spmv", f"spmv_groups<{lanes}>", lanes * rows, [256], *entries, steps("i32", rows + 1, 40), entries[0])


def halves() -> None:
    n = 32 * M
    each("swish", "swish_pairs", n // 2, [256], zeros("f16", n), drawn("f16", n, -2, 2))
    each("blend", "blend", n, [512], zeros("bf16", n), drawn("bf16", n), drawn("bf16", n), 0.25)
    for job, n in [("product_f16", 3072), ("product_f16_small", 768)]:
        factors = drawn("f16", n * n, -1, 1), drawn("f16", n * n, -1, 1), n
        args = zeros("f32", n * n), *factors
        add(job, "product_fragments<1>", (n // 64, n // 32), (128, 2), *args)
        add(job, "product_fragments<4>", (n // 128, n // 128), (64, 2), *args)
        tiles = n // 128, n // 128
        for pitch in (32, 40) if job == "product_f16" else (40,):
            add(job, f"product_pipelined<{pitch}>", tiles, 256, *args, shared=3 * 256 * pitch * 2)
        add(job, "matmul_sm80.ptx", tiles, 128, zeros("f16", n * n), *factors, n, 0, 0, shared=48 * K)
    for job, n in [("add_relu", 16 * M), ("add_relu_l2", 2 * M)]:
        add(job, "add_relu.ptx", n // K, 128, zeros("f32", n), drawn("f32", n), drawn("f32", n), n, 0, 0)


def arithmetic() -> None:
    for element, name in [("f32", "float"), ("f64", "double")]:
        n = 64 * K
        args = zeros(element, n), drawn(element, n), drawn(element, n), drawn(element, n), 4 * K
        each(f"potential_{element}", f"potential<{name}>", n, [128, 1024] if element == "f32" else [256], *args)
        n = 4 * M
        angles = drawn(element, n, -1.5, 1.5), drawn(element, n, -3, 3)
        each(f"great_circle_{element}", f"great_circle<{name}>", n, [256], zeros(element, n), *angles)
        each(f"grow_{element}", f"grow<{name}>", M, [128], zeros(element, M), 0.7, 16)
    each("logistic", "logistic_map", M, [32, 256], zeros("f32", M), 3.7, 1000)
    each("logistic_few", "logistic_map", 4 * K, [64], zeros("f32", 4 * K), 3.7, 10000)
    each("mix_bits", "mix_bits", M, [256], zeros("u64", M), 200)
    each("power_u32", "power_modulo<unsigned int>", 2 * M, [256], zeros("u32", 2 * M), 65521, 1234567)
    each("power_u64", "power_modulo<unsigned long long>", M, [256], zeros("u64", M), 4294967291, 1234567)
    words = drawn("i32", M, 0, 2**31 - 1), drawn("i32", 256, 0, 2**31 - 1)
    each("best_match", "best_match", M, [256], zeros("i32", M), *words, 256)
    for block in (32, 1024):
        keys = zeros("i32", 4 * M), drawn("i32", 4 * M, 0, M)
        each(f"bitonic_{block}", "bitonic_sort", 4 * M, [block], *keys, shared_each=4)
    for spread in (1, 8):
        each(f"levels_{spread}", "sum_levels", M, [256], zeros("f32", M), spread, 128)


def irregular() -> None:
    each("shade_alike", "shade", M, [256], zeros("f32", M), steps("i32", M, 3 / M), 400)
    each("shade_mixed", "shade", M, [256], zeros("f32", M), drawn("i32", M, 0, 3), 400)
    each("collatz", "collatz", M, [64, 1024], zeros("i32", M))
    n = 256 * K
    for bins in (16, 128):
        each(f"commonest_{bins}", f"commonest<{bins}>", n, [128], zeros("i32", n), drawn("i32", 64 * n, 0, K), 64)
    for blocks in (2, 8):
        each("springs", f"springs<{blocks}>", 2 * n, [256], zeros("f32", 2 * n), 40)
    each("runge_kutta", "runge_kutta", M, [256], zeros("f32", M), 0.01, 50)
    n = 48 * K
    for block, reverse in [(32, 0), (256, 0), (256, 1)]:
        args = zeros("i32", n), drawn("f32", n), reverse
        add("rank", "rank_among_earlier", n // block, block, *args, tag="reversed" * reverse)
    n = 2 * K
    each("julia", "julia", (n, n), [(8, 8), (32, 32), (256, 1)], zeros("i32", n * n), n, 1000)
    add("julia", "julia_persistent", 8 * SMS, (16, 16), zeros("i32", n * n), zeros("i32", 1), n, 1000)
    n = 16 * M
    for piece in (128, 2 * K):
        pieces = zeros("f32", n), drawn("f32", n), n // piece, piece
        add("square", "square_persistent", 4 * SMS, 256, *pieces, tag=str(piece))


def near_l2() -> None:
    """Data of about the size of L2, which the same SMs or any may read again."""
    for size in (24, 30, 36, 42, 54):
        n = size * M // 8
        vectors = drawn("f32", n), drawn("f32", n)
        for grid in (SMS, 2 * SMS):
            add(f"dot_{size}mb", "dot_warps", grid, 256, zeros("f32", 1), *vectors, n, tag=str(grid))
        each(f"dot_{size}mb", "dot_tree<false>", n, [512], zeros("f32", n // 64), *vectors, shared_each=4)
        add(f"saxpy_{size}mb", "saxpy_loop", SMS, 256, *vectors, 0.5, n)
    for width in (16 * K, 64 * K, 256 * K):
        rows = 64 * M // width
        table = zeros("f32", rows * width), drawn("f32", rows * width), drawn("f32", width), width
        for block in (128, 512):
            add(f"layer_norm_{width}", "layer_norm", rows, block, *table)


def few_warps() -> None:
    """Launches that are bound by the latency of their own instructions."""
    for n, blocks in [(4 * K, (32, 128, 512)), (32 * K, (64, 256))]:
        args = zeros("f32", n), drawn("f32", 4 * n), 4 * K
        each(f"density_{n}", "density_staged", n, list(blocks), *args, shared_each=16)
    n = 4 * K
    each("potential_few", "potential<float>", n, [64], zeros("f32", n), *[drawn("f32", n)] * 3, 2 * K)
    angles = drawn("f64", n, -1.5, 1.5), drawn("f64", n, -3, 3)
    each("great_circle_few", "great_circle<double>", n, [64], zeros("f64", n), *angles)
    for element, name in [("f32", "float"), ("f64", "double")]:
        each(f"grow_few_{element}", f"grow<{name}>", n, [64], zeros(element, n), 0.7, 64)
    each("mix_bits_few", "mix_bits", n, [64], zeros("u64", n), 2000)
    each("julia_few", "julia", (64, 64), [(8, 8)], zeros("i32", n), 64, 2000)
    each("bitonic_few", "bitonic_sort", 8 * K, [256], zeros("i32", 8 * K), drawn("i32", 8 * K, 0, M), shared_each=4)
    for n in (128, 512):
        matrices = zeros("f32", n * n), drawn("f32", n * n), drawn("f32", n * n), n
        each(f"product_{n}", "product", (n, n), [(32, 4)], *matrices)
        for side, many in [(16, 1), (32, 1), (16, 4), (16, 8)]:
            grid = (n // side // many,) * 2
            add(f"product_{n}", f"product_staged<float, {side}, {many}>", grid, (side, side), *matrices)
    n = 384
    volume = zeros("f64", n**3), drawn("f64", n**3), n
    each("laplace_large", "laplace_marching", (n, n), [(16, 4), (64, 8)], *volume)


for part in (streaming, indirect, transposes, stencils, reductions, products, halves, arithmetic, irregular):
    part()
near_l2()
few_warps()

PAIRED = """saxpy interest grey lookups_l2 embed flip fir relax convolve laplace dot scan layer_norm product product_f64
gemv spmv swish product_f16 potential_f32 great_circle_f64 grow_f32 logistic mix_bits bitonic_1024 shade_mixed collatz
rank julia"""
PAIRS = TABLE.pairs(PAIRED.split(), 30, seed=1)
