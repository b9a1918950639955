// From a kernel's name to its kind, its number type and its tile.
#include <stdio.h>
#include <string.h>

#include "models/collective.h"
#include "study/infer/knowledge.h"
#include "study/infer/tile_names.h"
#include "support/check.h"

#define FLASH_TRAITS "Flash_fwd_kernel_traits<128, 64, 256, 4, false, false, cutlass::bfloat16_t>"
#define FLASH_3(type)                                                                                        \
    "void cutlass::device_kernel<flash::FlashAttnFwdSm90<flash::CollectiveMainloopFwdSm90<2, "               \
    "cute::tuple<cute::C<1>, cute::C<1>, cute::C<1> >, cute::tuple<cute::C<128>, cute::C<176>, "             \
    "cute::C<128> >, 128, cutlass::" type ", float, cutlass::arch::Sm90> > >(Params)"

static int open_table(void **state) {
    static gs_knowledge knowledge;
    *state = &knowledge;
    return 0;
}

static int close_table(void **state) {
    gs_knowledge_release(*state);
    return 0;
}

static void operators_have_their_kind_and_flags(void **state) {
    enum {
        LIBRARY = 1,
        BACKWARD = 2,
        DECODE = 4
    };
    static const struct {
        const char *symbol, *kind;
        int flags;
    } kernels[] = {
        {"nvjet_sm90_tst_256x128_64x4_1x2_h_bz_coopA_NNT", "matrix-product", LIBRARY},
        {"ampere_sgemm_128x64_tn", "matrix-product", LIBRARY},
        {"void deep_gemm::sm90_fp8_gemm_1d2d_impl<0u, 4096u>(float*)", "matrix-product", LIBRARY},
        {"void marlin::Marlin<__half, 256, 1, 8, 8>(int4 const*)", "matrix-product", LIBRARY},
        {"fused_moe_kernel", "matrix-product", LIBRARY},
        {"gemm_fusion_dot_265", "matrix-product", LIBRARY},
        {"triton_tem_fused__scaled_dot_product_flash_attention_addmm_3", "matrix-product", LIBRARY},
        {"triton_tem_fused_convolution_1", "convolution", LIBRARY},
        {"volta_scudnn_128x64_relu_small_nn_v1", "convolution", LIBRARY},
        {"void gemv2T_kernel_val<int, float, cublasGemvParams<float> >()", "matrix-vector", LIBRARY},
        {FLASH_3("bfloat16_t"), "attention", LIBRARY},
        {"void flashinfer::BatchPrefillWithPagedKVCacheKernel<Traits>(Params)", "attention", LIBRARY},
        {"fmhaSm100aKernel_QkvE4m3OBfloat16H64PagedKvCausalP16VarSeqQ128Kv128Context", "attention", LIBRARY},
        {"fmhaSm100fKernel_QkvE4m3OBfloat16H64PagedKvVarSeqQ8Kv128ForGen", "attention", LIBRARY | DECODE},
        {"void flashinfer::BatchDecodeWithPagedKVCacheKernel<2>(Params)", "attention", LIBRARY | DECODE},
        {"void vllm::paged_attention_v1_kernel<float, 128>(float*)", "attention", LIBRARY | DECODE},
        {"void flash_fwd_splitkv_kernel<" FLASH_TRAITS ">()", "attention", LIBRARY | DECODE},
        {"cudnn_generated_fort_native_sdpa_sm90_flash_bprop_wgmma_f16", "attention", LIBRARY | BACKWARD},
        {"triton_tem_fused_flex_attention_backward_2", "attention", LIBRARY | BACKWARD},
        {"my_matmul", "matrix-product", 0},
        {"void sgemm_tiled<cutlass::half_t>(KernelArguments)", "matrix-product", 0},
        {"attention_naive", "attention", 0},
        {"flash_attention_v1(float*)", "attention", 0},
        {"my_gemv", "matrix-vector", 0},
    };
    for (size_t i = 0; i < GS_COUNT_OF(kernels); i++) {
        gs_traits traits = gs_traits_of(*state, kernels[i].symbol, NULL);
        int flags = traits.is[GS_FLAG_LIBRARY] * LIBRARY + traits.is[GS_FLAG_BACKWARD] * BACKWARD +
                    traits.is[GS_FLAG_DECODE] * DECODE;
        if (strcmp(traits.kind, kernels[i].kind) != 0 || flags != kernels[i].flags)
            fail_msg("%s is taken for %s with flags %d", kernels[i].symbol, traits.kind, flags);
        if (traits.is[GS_FLAG_DECODE])
            assert_true(traits.of[GS_TRAIT_DRAM] > traits.of[GS_TRAIT_FULL]);
    }
}

static void a_kernel_takes_nothing_from_the_operator_in_its_name(void **state) {
    static const struct {
        const char *symbol, *kind;
    } kernels[] = {
        {"triton_poi_fused__scaled_dot_product_flash_attention_backward_2", "elementwise"},
        {"triton_poi_fused_convolution_relu_0", "elementwise"},
        {"triton_red_fused_matmul_sum_1", "reduction"},
        {"triton_per_fused_add_embedding_native_layer_norm_0", "reduction"},
        {"void flash_fwd_splitkv_combine_kernel<" FLASH_TRAITS ">()", "reduction"},
        {"void cutlass::device_kernel<flash::FlashAttnFwdCombine<Shape> >(Params)", "reduction"},
        {"void cutlass::device_kernel<flash::FlashAttnBwdPreprocess<Shape> >(Params)", "copy"},
        {"flash::prepare_varlen_num_blocks_kernel(int, cutlass::FastDivmod)", "setup"},
        {"void flashinfer::PersistentVariableLengthMergeStatesKernel<8u>(float*)", "reduction"},
        {"void flashinfer::AppendPagedKVCacheKernel<128u>(Cache)", "copy"},
        {"void flashinfer::BatchQKApplyRotaryKernel<true>(float*)", "elementwise"},
        {"void vllm::paged_attention_v2_reduce_kernel<float>(float*)", "reduction"},
        {"kernel_cutlass_kernel_flashinfernormkernelsrmsnormRMSNormKernel_object", "normalisation"},
        {"void tensorrt_llm::kernels::fp8_blockscale_gemm::scale_1x128_kernel<float>()", "elementwise"},
        {"void tensorrt_llm::kernels::cutlass_kernels::expandInputRowsKernel<__nv_fp8_e4m3>()", "gather"},
        {"void cutlass::Kernel<cutlass::reduction::kernel::ReduceSplitK<Shape> >(Params)", "reduction"},
        {"void cudnn::winograd_nonfused::winogradWgradData4x4<float, float>(Params)", "copy"},
        {"void dot_kernel<float, 128, 0, cublasDotParams<cublasGemvTensor<float> > >()", "reduction"},
        {"loop_convert_fusion_2", "elementwise"},
        {"input_reduce_fusion_110", "reduction"},
        {"my_loop_body_fusion", "unknown"},
    };
    for (size_t i = 0; i < GS_COUNT_OF(kernels); i++) {
        gs_traits traits = gs_traits_of(*state, kernels[i].symbol, NULL);
        if (strcmp(traits.kind, kernels[i].kind) != 0 || traits.is[GS_FLAG_MATH] ||
            traits.is[GS_FLAG_LIBRARY] || traits.is[GS_FLAG_BACKWARD] || traits.is[GS_FLAG_DECODE] ||
            traits.type != GS_UNKNOWN_TYPE)
            fail_msg("%s is taken for %s, or has an operator's traits", kernels[i].symbol, traits.kind);
    }
}

static void the_type_is_that_of_the_multiplications(void **state) {
    static const struct {
        const char *symbol;
        gs_flop_type type;
    } kernels[] = {
        {"nvjet_sm90_hsh_128x256_64x4_2x1_v_bz_coopA_TNN", GS_FLOP_BF16},
        {"nvjet_tss_256x128_64x4_1x2_h_bz_coopA_TNT", GS_FLOP_BF16},
        {"nvjet_sm100_sss_128x128_32x6_TNN", GS_FLOP_TF32},
        {"nvjet_qqsss_128x128_128x6_TNN", GS_FLOP_FP8},
        {"nvjet_sm100_oosss_128x256_256x5_2x1_2cta_v_bz_Avec16UE4M3_Bvec16UE4M3_TNT", GS_FLOP_FP4},
        {"sm80_xmma_gemm_i8f32_i8i32_f32_tn_n_tilesize128x128x64", GS_FLOP_INT8},
        {"sm89_xmma_gemm_e4m3bf16_e4m3f32_f32_tn", GS_FLOP_FP8},
        {"sm90_xmma_gemm_f64f64_f64f64_f64_nn_n_tilesize64x64x16_tensor16x8x16", GS_FLOP_FP64_TENSOR},
        {"sm80_xmma_gemm_f32f32_f32f32_f32_tn_n_tilesize64x32x8_ffma", GS_FLOP_FP32},
        {"cutlass_80_tensorop_i16832gemm_s8_128x256_64x3_tn_align16", GS_FLOP_INT8},
        {"cutlass_80_tensorop_d884gemm_64x64_16x4_nn_align1", GS_FLOP_FP64_TENSOR},
        {"cutlass_80_tensorop_s1688gemm_64x64_16x6_tn_align4", GS_FLOP_TF32},
        {"cutlass_75_tensorop_bf16_s1688gemm_bf16_256x128_nn_align1", GS_FLOP_BF16},
        {"turing_fp16_s1688gemm_fp16_128x128_ldg8_f2f_tn", GS_FLOP_BF16},
        {"volta_dgemm_128x64_nn", GS_FLOP_FP64},
        {"cutlass3x_sm100_bstensorop_gemm_ue4m3xe2m1_ue4m3xe2m1_f32_void_f16", GS_FLOP_FP4},
        {"cutlass3x_sm100_bstensorop_gemm_ue8m0xe4m3_ue8m0xe4m3_f32_void_ue8m0xe2m1", GS_FLOP_FP8},
        {"bmm_Bfloat16_E2m1E2m1_Fp32_t128x8x256_s6", GS_FLOP_FP4},
        {"bmm_Bfloat16_MxE2m1MxE4m3_Fp32_t128x16x256u2_s3", GS_FLOP_FP8},
        {"void Marlin<__nv_bfloat16, __nv_fp8_e4m3, 256>(int4 const*)", GS_FLOP_BF16},
        {"fmhaSm100fKernel_QkvBfloat16OE4m3H128PagedKv", GS_FLOP_BF16},
        {"fmhaSm100fKernel_QkvE4m3OE2m1H128PagedKv", GS_FLOP_FP8},
        {"void flashinfer::BatchDecodeWithPagedKVCacheKernel<__nv_fp8_e4m3>(Params)", GS_FLOP_BF16},
        {FLASH_3("float_e4m3_t"), GS_FLOP_FP8},
        {"batchedgemm", GS_UNKNOWN_TYPE},
    };
    for (size_t i = 0; i < GS_COUNT_OF(kernels); i++) {
        gs_flop_type type = gs_traits_of(*state, kernels[i].symbol, NULL).type;
        if (type != kernels[i].type)
            fail_msg("%s has type %d", kernels[i].symbol, (int)type);
    }
}

static void both_profilers_spellings_give_the_same_traits(void **state) {
    gs_traits kineto = gs_traits_of(*state, "vectorized_elementwise_kernel<8, F, array<char*, 2ul> >", NULL);
    gs_traits nsight = gs_traits_of(
        *state, "vectorized_elementwise_kernel<(int)8, F, array<char *, (unsigned long)2>>", NULL);
    assert_memory_equal(kineto.of, nsight.of, sizeof kineto.of);
}

static void collectives_hold_their_time(void **state) {
    const char *const symbols[] = {
        "ncclDevKernel_AllReduce_Sum_bf16_RING_LL", "void vllm::cross_device_reduce_1stage<float, 2>()",
        "void flashinfer::trtllm_allreduce_fusion::allreduce_fusion_kernel_oneshot_lamport<float>()",
        "void userbuffers_fp16_sum_inplace_gpu_mc<8>(int)", "void moeA2ADispatchKernel<8>(int*)"};
    for (size_t i = 0; i < GS_COUNT_OF(symbols); i++) {
        gs_traits traits = gs_traits_of(*state, symbols[i], NULL);
        assert_true(gs_names_collective(symbols[i]) && traits.is[GS_FLAG_HOLDS]);
        assert_int_equal(gs_class_of(&traits), GS_CLASS_COMMUNICATION);
    }
    assert_false(gs_names_collective("triton_poi_fused_add_all_reduce_1"));
}

static void a_name_shows_its_tile_or_none_however_it_is_cut(void **state) {
    (void)state;
    static const struct {
        const char *symbol;
        gs_tile tile;
    } kernels[] = {
        {"ampere_sgemm_128x64_tn", {128, 64}},
        {"ampere_fp16_s16816gemm_fp16_64x128_sliced1x2_ldg8_stages_64x6_tn", {64, 128}},
        {"sm90_xmma_gemm_f16f16_f16f32_f32_tn_n_tilesize256x128x64_warpgroupsize2x1x1", {256, 128}},
        {"void cutlass::Kernel<cutlass_80_tensorop_s1688gemm_64x256_16x6_tn_align4>(Params)", {64, 256}},
        {"nvjet_sm90_tst_192x8_64x8_4x1_v_bz_TNT", {192, 8}},
        {"cutlass3x_sm90_tensorop_s64x256x16gemm_bf16_bf16_f32_void_bf16_128x256x64_2x1x1_0_tnn", {128, 256}},
        {"bmm_Bfloat16_E2m1E2m1_Fp32_t128x32x512u2_s4_et128x32_m256x32x64_c2x1x1", {128, 32}},
        {"void flash_fwd_kernel<" FLASH_TRAITS ">()", {64, 256}},
        {"void flash_fwd_kernel<Flash_fwd_kernel_traits<(int)96, (int)128, (int)64, (int)4>>()", {128, 64}},
        {FLASH_3("half_t"), {128, 176}},
        {"fmha_cutlassF_f32_aligned_64x128_rf_sm80(Params)", {64, 128}},
        {"_ZN7cutlass6KernelINS_4gemm9GemmShapeILi64ELi128ELi32EEENS4_52Conv2d", {64, 128}},
        {"cudnn_generated_fort_native_sdpa_sm90_flash_fprop_wgmma_f16_knob_7_64x128x64_4x1x1"},
        {"my_gemm_64x64_tiled"},
        {"nvjet_tst_99999999999999999999x8_64x8"},
        {"nvjet_tst_0x0_64x8"},
    };
    for (size_t i = 0; i < GS_COUNT_OF(kernels); i++) {
        size_t whole = strlen(kernels[i].symbol);
        for (size_t length = 0; length <= whole; length++) {
            char name[512];
            snprintf(name, sizeof name, "%.*s", (int)length, kernels[i].symbol);
            gs_tile tile = {0};
            if ((gs_tile_in_name(name, &tile) || length == whole) &&
                (tile.rows != kernels[i].tile.rows || tile.columns != kernels[i].tile.columns))
                fail_msg("%s gives %d x %d", name, tile.rows, tile.columns);
        }
    }
    gs_tile tile = {0};
    assert_true(gs_tile_in_name("cutlass3x_sm100_tensorop_gemm_f16_256x192x64_0_tnn_align8_2sm", &tile));
    assert_true(tile.rows == 128 && tile.columns == 192);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_have_their_kind_and_flags),
        cmocka_unit_test(a_kernel_takes_nothing_from_the_operator_in_its_name),
        cmocka_unit_test(the_type_is_that_of_the_multiplications),
        cmocka_unit_test(both_profilers_spellings_give_the_same_traits),
        cmocka_unit_test(collectives_hold_their_time),
        cmocka_unit_test(a_name_shows_its_tile_or_none_however_it_is_cut),
    };
    return cmocka_run_group_tests(tests, open_table, close_table);
}
