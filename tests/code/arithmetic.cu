// Instructions that each thread does alone. They work on registers with fixed names:
// x, y, z to w (16 bits), a, b, c to d (32 bits), A, B, C to D (64 bits), and the predicates p and q.
#include <initializer_list>

#include "inputs.cuh"

#define ROW(text, store)                                                                                     \
    asm volatile(text "; " store ";" ::"l"(__cvta_generic_to_global(rows.next)));                            \
    rows.next += ROW_THREADS
#define SHORT(text) ROW(text, "st.global.b16 [%0], w")
#define WORD(text) ROW(text, "st.global.b32 [%0], d")
#define LONG(text) ROW(text, "st.global.b64 [%0], D")
#define TRUTH(text) WORD(text "; selp.b32 d, 1, 0, p")
#define TRUTHS(text) WORD(text "; selp.b32 d, 1, 0, p; @q add.s32 d, d, 2")
// gpusim does not keep the payload of a NaN in double.
#define DOUBLE(text) LONG(text "; testp.notanumber.f64 p, D; @p mov.b64 D, -1")

#define EACH_ROUNDING(kind, before, after)                                                                   \
    kind(before ".rn" after);                                                                                \
    kind(before ".rz" after);                                                                                \
    kind(before ".rm" after);                                                                                \
    kind(before ".rp" after)
#define EACH_WHOLE_ROUNDING(kind, after)                                                                     \
    kind("cvt.rni" after);                                                                                   \
    kind("cvt.rzi" after);                                                                                   \
    kind("cvt.rmi" after);                                                                                   \
    kind("cvt.rpi" after)
#define EACH_SIGN(kind, before, after)                                                                       \
    kind(before ".u" after);                                                                                 \
    kind(before ".s" after)

#define SET_INPUTS(short_input, word_input, long_input)                                                      \
    Rows rows(out);                                                                                          \
    asm volatile(".reg .b16 x, y, z, w; .reg .b32 a, b, c, d, e; .reg .b64 A, B, C, D; .reg .pred p, q;");   \
    asm volatile("cvt.u16.u64 x, %0; cvt.u16.u64 y, %1; cvt.u16.u64 z, %2;" ::"l"(short_input(0)),           \
                 "l"(short_input(1)), "l"(short_input(2)));                                                  \
    asm volatile("cvt.u32.u64 a, %0; cvt.u32.u64 b, %1; cvt.u32.u64 c, %2;" ::"l"(word_input(0)),            \
                 "l"(word_input(1)), "l"(word_input(2)));                                                    \
    asm volatile("mov.b64 A, %0; mov.b64 B, %1; mov.b64 C, %2;" ::"l"(long_input(0)), "l"(long_input(1)),    \
                 "l"(long_input(2)))

#define INT16(operand) integer_input(operand, 16)
#define INT32(operand) integer_input(operand, 32)
#define INT64(operand) integer_input(operand, 64)
#define F16(operand) float_input(operand, 5, 10)
#define BF16(operand) float_input(operand, 8, 7)
#define F32(operand) float_input(operand, 8, 23)
#define F64(operand) float_input(operand, 11, 52)
#define F16X2(operand) (F16(operand) | F16((operand + 1) % 3) << 16)
#define BF16X2(operand) (BF16(operand) | BF16((operand + 1) % 3) << 16)

KERNEL(integer_arithmetic) {
    SET_INPUTS(INT16, INT32, INT64);
    SHORT("add.s16 w, x, y");
    SHORT("sub.s16 w, x, y");
    SHORT("mul.lo.s16 w, x, y");
    SHORT("mad.lo.s16 w, x, y, z");
    SHORT("abs.s16 w, x");
    SHORT("neg.s16 w, x");
    EACH_SIGN(SHORT, "mul.hi", "16 w, x, y");
    EACH_SIGN(SHORT, "min", "16 w, x, y");
    EACH_SIGN(SHORT, "max", "16 w, x, y");
    EACH_SIGN(WORD, "mul.wide", "16 d, x, y");
    EACH_SIGN(WORD, "mad.wide", "16 d, x, y, c");
    WORD("add.s32 d, a, b");
    WORD("sub.s32 d, a, -5");
    WORD("add.sat.s32 d, a, b");
    WORD("sub.sat.s32 d, a, b");
    WORD("mul.lo.s32 d, a, b");
    WORD("mad.lo.s32 d, a, b, c");
    WORD("mad.hi.sat.s32 d, a, b, c");
    WORD("abs.s32 d, a");
    WORD("neg.s32 d, a");
    WORD("min.relu.s32 d, a, b");
    WORD("max.relu.s16x2 d, a, b");
    EACH_SIGN(WORD, "mul.hi", "32 d, a, b");
    EACH_SIGN(WORD, "mad.hi", "32 d, a, b, c");
    EACH_SIGN(WORD, "mul24.lo", "32 d, a, b");
    EACH_SIGN(WORD, "mul24.hi", "32 d, a, b");
    EACH_SIGN(WORD, "mad24.lo", "32 d, a, b, c");
    EACH_SIGN(WORD, "mad24.hi", "32 d, a, b, c");
    EACH_SIGN(WORD, "sad", "32 d, a, b, c");
    EACH_SIGN(WORD, "min", "32 d, a, b");
    EACH_SIGN(WORD, "max", "32 d, a, -3");
    EACH_SIGN(WORD, "add", "16x2 d, a, b");
    EACH_SIGN(WORD, "min", "16x2 d, a, b");
    EACH_SIGN(WORD, "max", "16x2 d, a, b");
    EACH_SIGN(WORD, "dp4a", "32.u32 d, a, b, c");
    EACH_SIGN(WORD, "dp4a", "32.s32 d, a, b, c");
    EACH_SIGN(WORD, "dp2a.lo", "32.s32 d, a, b, c");
    EACH_SIGN(WORD, "dp2a.hi", "32.u32 d, a, b, c");
    EACH_SIGN(LONG, "mul.wide", "32 D, a, b");
    EACH_SIGN(LONG, "mul.wide", "32 D, a, -12");
    EACH_SIGN(LONG, "mad.wide", "32 D, a, b, C");
    EACH_SIGN(LONG, "mul.hi", "64 D, A, B");
    EACH_SIGN(LONG, "mad.hi", "64 D, A, B, C");
    EACH_SIGN(LONG, "min", "64 D, A, B");
    EACH_SIGN(LONG, "max", "64 D, A, B");
    LONG("add.s64 D, A, B");
    LONG("sub.s64 D, A, B");
    LONG("mul.lo.s64 D, A, B");
    LONG("mad.lo.s64 D, A, B, C");
    LONG("abs.s64 D, A");
    LONG("neg.s64 D, A");
    LONG("add.cc.u32 d, a, b; addc.u32 e, b, c; mov.b64 D, {d, e}");
    LONG("sub.cc.u32 d, a, b; subc.cc.u32 d, d, c; subc.u32 e, 0, 0; mov.b64 D, {d, e}");
    LONG("mad.lo.cc.u32 d, a, b, c; madc.hi.cc.u32 d, a, b, d; addc.u32 e, 0, 0; mov.b64 D, {d, e}");
    LONG("add.cc.u64 D, A, B; addc.cc.u64 D, D, C; addc.u64 D, D, 0");
    LONG("mad.hi.cc.u64 D, A, B, C; madc.lo.u64 D, A, C, D");
    asm volatile("setp.eq.u16 p, y, 0; @p mov.b16 y, 3; setp.eq.u32 p, b, 0; @p mov.b32 b, -3;");
    asm volatile("setp.eq.u64 p, B, 0; @p mov.b64 B, 10;");
    EACH_SIGN(SHORT, "div", "16 w, x, y");
    EACH_SIGN(SHORT, "rem", "16 w, x, y");
    EACH_SIGN(WORD, "div", "32 d, a, b");
    EACH_SIGN(WORD, "rem", "32 d, a, b");
    EACH_SIGN(LONG, "div", "64 D, A, B");
    EACH_SIGN(LONG, "rem", "64 D, A, B");
}

KERNEL(bit_fields) {
    SET_INPUTS(INT16, INT32, INT64);
    WORD("and.b32 d, a, b");
    WORD("or.b32 d, a, b");
    WORD("xor.b32 d, a, b");
    WORD("not.b32 d, a");
    WORD("cnot.b32 d, a");
    WORD("lop3.b32 d, a, b, c, 0xd2");
    WORD("shl.b32 d, a, b");
    WORD("shl.b32 d, a, 5");
    SHORT("not.b16 w, x");
    SHORT("shl.b16 w, x, b");
    LONG("xor.b64 D, A, B");
    LONG("shl.b64 D, A, b");
    EACH_SIGN(SHORT, "shr", "16 w, x, b");
    EACH_SIGN(SHORT, "shr", "16 w, x, 3");
    EACH_SIGN(WORD, "shr", "32 d, a, b");
    EACH_SIGN(WORD, "shr", "32 d, a, 31");
    EACH_SIGN(LONG, "shr", "64 D, A, b");
    EACH_SIGN(LONG, "shr", "64 D, A, 37");
    WORD("shf.l.wrap.b32 d, a, c, b");
    WORD("shf.l.clamp.b32 d, a, c, b");
    WORD("shf.r.wrap.b32 d, a, c, b");
    WORD("shf.r.clamp.b32 d, a, c, b");
    WORD("and.b32 e, c, 0xffff; prmt.b32 d, a, b, e");
    WORD("prmt.b32.f4e d, a, b, c");
    WORD("prmt.b32.b4e d, a, b, c");
    WORD("prmt.b32.rc8 d, a, b, c");
    WORD("prmt.b32.ecl d, a, b, c");
    WORD("prmt.b32.ecr d, a, b, c");
    WORD("prmt.b32.rc16 d, a, b, c");
    WORD("popc.b32 d, a");
    WORD("popc.b64 d, A");
    WORD("clz.b32 d, a");
    WORD("clz.b64 d, A");
    WORD("brev.b32 d, a");
    LONG("brev.b64 D, A");
    EACH_SIGN(WORD, "bfind", "32 d, a");
    EACH_SIGN(WORD, "bfind", "64 d, A");
    EACH_SIGN(WORD, "bfind.shiftamt", "32 d, a");
    EACH_SIGN(WORD, "bfind.shiftamt", "64 d, A");
    EACH_SIGN(WORD, "szext.clamp", "32 d, a, b");
    EACH_SIGN(WORD, "szext.wrap", "32 d, a, b");
    WORD("bmsk.clamp.b32 d, a, b");
    WORD("bmsk.wrap.b32 d, a, b");
    asm volatile("and.b32 b, b, 63; and.b32 c, c, 63;");
    EACH_SIGN(WORD, "bfe", "32 d, a, b, c");
    EACH_SIGN(LONG, "bfe", "64 D, A, b, c");
    WORD("not.b32 e, a; bfi.b32 d, a, e, b, c");
    LONG("bfi.b64 D, A, B, b, c");
    WORD("and.b32 e, b, 31; rem.u32 d, c, 9; sub.s32 d, d, 4; fns.b32 d, a, e, d");
    WORD("mov.b32 d, {x, y}");
    LONG("mov.b64 D, {x, y, z, x}");
    WORD("mov.b64 {_, d}, A");
    SHORT("mov.b64 {_, _, w, _}, A");
}

KERNEL(video) {
    SET_INPUTS(INT16, INT32, INT64);
    WORD("vadd2.u32.u32.u32 d, a, b, c");
    WORD("vadd2.s32.s32.s32.sat d, a, b, c");
    WORD("vsub2.u32.u32.u32.sat d, a, b, c");
    WORD("vabsdiff2.s32.s32.s32 d, a, b, c");
    WORD("vabsdiff2.u32.u32.u32.add d, a, b, c");
    WORD("vmin2.s32.s32.u32 d, a, b, c");
    WORD("vmax2.u32.u32.u32 d, a, b, c");
    WORD("vavrg2.s32.s32.s32 d, a, b, c");
    WORD("vset2.s32.s32.lt d, a, b, c");
    WORD("vset2.u32.u32.ne.add d, a, b, c");
    WORD("vadd4.u32.u32.u32 d, a, b, c");
    WORD("vadd4.s32.s32.s32.sat d, a, b, c");
    WORD("vsub4.u32.u32.u32.sat d, a, b, c");
    WORD("vabsdiff4.s32.s32.s32 d, a, b, c");
    WORD("vabsdiff4.u32.u32.u32.add d, a, b, c");
    WORD("vmin4.s32.s32.u32 d, a, b, c");
    WORD("vmax4.u32.u32.u32 d, a, b, c");
    WORD("vavrg4.s32.s32.s32 d, a, b, c");
    WORD("vset4.s32.s32.lt d, a, b, c");
    WORD("vset4.u32.u32.ne.add d, a, b, c");
    WORD("vadd.s32.u32.s32.sat d, a, b");
    WORD("vabsdiff.u32.s32.s32.add d, a, b, c");
    WORD("vmin.s32.s32.s32.max d, a, b, c");
    WORD("vshr.u32.u32.u32.clamp.add d, a, b, c");
    WORD("vshl.u32.u32.u32.wrap d, a, b");
    WORD("vset.s32.u32.le d, a, b");
}

KERNEL(integer_choices) {
    SET_INPUTS(INT16, INT32, INT64);
    TRUTH("setp.eq.s32 p, a, b");
    TRUTH("setp.ne.s32 p, a, b");
    TRUTH("setp.lt.s32 p, a, b");
    TRUTH("setp.le.s32 p, a, b");
    TRUTH("setp.gt.s32 p, a, b");
    TRUTH("setp.ge.s32 p, a, b");
    TRUTH("setp.lo.u32 p, a, b");
    TRUTH("setp.ls.u32 p, a, b");
    TRUTH("setp.hi.u32 p, a, b");
    TRUTH("setp.hs.u32 p, a, b");
    TRUTH("setp.lt.s16 p, x, -2");
    TRUTH("setp.gt.u16 p, x, y");
    TRUTH("setp.le.s64 p, A, B");
    TRUTH("setp.ge.u64 p, A, B");
    TRUTHS("setp.lt.s32 p|q, a, b");
    TRUTHS("setp.lt.u32 q, a, c; setp.ge.and.s32 p|q, a, b, !q");
    TRUTHS("setp.lt.u32 q, a, c; setp.eq.xor.s64 p|q, A, B, q");
    TRUTHS("setp.lt.s32 p, a, c; setp.gt.or.u32 q, a, b, p; xor.pred p, p, q; not.pred q, q");
    WORD("set.lt.u32.s32 d, a, b");
    WORD("set.ge.f32.u64 d, A, B");
    WORD("slct.b32.s32 d, a, b, c");
    WORD("setp.lt.s32 p, a, b; selp.s32 d, -1, c, p");
    EACH_SIGN(WORD, "cvt.u32", "8 d, a");
    EACH_SIGN(WORD, "cvt.s32", "16 d, x");
    EACH_SIGN(WORD, "cvt", "8.s32 d, a");
    EACH_SIGN(WORD, "cvt.sat", "8.s32 d, a");
    EACH_SIGN(WORD, "cvt.sat", "16.u32 d, a");
    EACH_SIGN(WORD, "cvt.sat", "32.s64 d, A");
    EACH_SIGN(WORD, "cvt", "32.u64 d, A");
    EACH_SIGN(WORD, "cvt.pack.sat", "16.s32 d, a, b");
    EACH_SIGN(WORD, "cvt.pack.sat", "8.s32.b32 d, a, b, c");
    EACH_SIGN(LONG, "cvt.s64", "32 D, a");
    EACH_SIGN(LONG, "cvt.u64", "16 D, x");
    LONG("cvt.sat.u64.s64 D, A");
    EACH_ROUNDING(WORD, "cvt", ".f32.s32 d, a");
    EACH_ROUNDING(WORD, "cvt", ".f32.u64 d, A");
    EACH_ROUNDING(LONG, "cvt", ".f64.s64 D, A");
    EACH_ROUNDING(SHORT, "cvt", ".f16.s32 w, a");
    WORD("cvt.rn.f32.u32 d, a");
    WORD("cvt.rn.f32.s16 d, x");
    LONG("cvt.rn.f64.u32 D, a");
    LONG("cvt.rn.f64.u64 D, A");
    SHORT("cvt.rn.bf16.s32 w, a");
    SHORT("cvt.rn.f16.u16 w, x");
}

KERNEL(floats) {
    SET_INPUTS(F16, F32, F64);
    EACH_ROUNDING(WORD, "add", ".f32 d, a, b");
    EACH_ROUNDING(WORD, "mul", ".f32 d, a, b");
    EACH_ROUNDING(WORD, "fma", ".f32 d, a, b, c");
    EACH_ROUNDING(WORD, "div", ".f32 d, a, b");
    EACH_ROUNDING(WORD, "sqrt", ".f32 d, a");
    EACH_ROUNDING(WORD, "rcp", ".f32 d, a");
    WORD("sub.rn.f32 d, a, 0f3fc00000");
    WORD("add.rn.ftz.f32 d, a, b");
    WORD("mul.rn.ftz.f32 d, a, b");
    WORD("fma.rn.ftz.sat.f32 d, a, b, c");
    WORD("sub.rm.sat.f32 d, a, b");
    WORD("div.rn.ftz.f32 d, a, b");
    WORD("sqrt.rn.ftz.f32 d, a");
    WORD("abs.f32 d, a");
    WORD("neg.f32 d, a");
    WORD("abs.ftz.f32 d, a");
    WORD("neg.ftz.f32 d, a");
    WORD("copysign.f32 d, a, b");
    WORD("min.f32 d, a, b");
    WORD("max.f32 d, a, b");
    WORD("min.ftz.f32 d, a, b");
    WORD("max.NaN.f32 d, a, b");
    WORD("min.xorsign.abs.f32 d, a, b");
    WORD("slct.b32.f32 d, a, b, c");
    WORD("set.ltu.f32.f32 d, a, b");
    TRUTH("testp.finite.f32 p, a");
    TRUTH("testp.infinite.f32 p, a");
    TRUTH("testp.number.f32 p, a");
    TRUTH("testp.notanumber.f32 p, a");
    TRUTH("testp.normal.f32 p, a");
    TRUTH("testp.subnormal.f32 p, a");
    TRUTH("setp.eq.f32 p, a, b");
    TRUTH("setp.ne.f32 p, a, b");
    TRUTH("setp.lt.f32 p, a, b");
    TRUTH("setp.le.f32 p, a, b");
    TRUTH("setp.gt.f32 p, a, b");
    TRUTH("setp.ge.f32 p, a, b");
    TRUTH("setp.equ.f32 p, a, b");
    TRUTH("setp.neu.f32 p, a, b");
    TRUTH("setp.ltu.f32 p, a, b");
    TRUTH("setp.leu.f32 p, a, b");
    TRUTH("setp.gtu.f32 p, a, b");
    TRUTH("setp.geu.f32 p, a, b");
    TRUTH("setp.num.f32 p, a, b");
    TRUTH("setp.nan.f32 p, a, b");
    TRUTH("setp.eq.ftz.f32 p, a, b");
    EACH_ROUNDING(DOUBLE, "add", ".f64 D, A, B");
    EACH_ROUNDING(DOUBLE, "mul", ".f64 D, A, B");
    EACH_ROUNDING(DOUBLE, "fma", ".f64 D, A, B, C");
    EACH_ROUNDING(DOUBLE, "div", ".f64 D, A, B");
    EACH_ROUNDING(DOUBLE, "sqrt", ".f64 D, A");
    EACH_ROUNDING(DOUBLE, "rcp", ".f64 D, A");
    DOUBLE("sub.rn.f64 D, A, 2.5");
    DOUBLE("abs.f64 D, A");
    DOUBLE("neg.f64 D, A");
    DOUBLE("copysign.f64 D, A, B");
    DOUBLE("min.f64 D, A, B");
    DOUBLE("max.f64 D, A, B");
    TRUTH("setp.gtu.f64 p, A, B");
    TRUTH("setp.le.f64 p, A, B");
    TRUTH("testp.subnormal.f64 p, A");
    TRUTH("testp.normal.f64 p, A");
}

KERNEL(float_conversions) {
    SET_INPUTS(F16, F32, F64);
    EACH_WHOLE_ROUNDING(WORD, ".s32.f32 d, a");
    EACH_WHOLE_ROUNDING(WORD, ".f32.f32 d, a");
    EACH_WHOLE_ROUNDING(DOUBLE, ".f64.f64 D, A");
    EACH_WHOLE_ROUNDING(LONG, ".s64.f64 D, A");
    WORD("cvt.rzi.u32.f32 d, a");
    WORD("cvt.rpi.ftz.s32.f32 d, a");
    WORD("cvt.rzi.s32.f64 d, A");
    WORD("cvt.rni.u32.f64 d, A");
    WORD("cvt.rzi.s8.f32 d, a");
    WORD("cvt.rni.sat.u8.f32 d, a");
    WORD("cvt.rzi.s32.f16 d, x");
    SHORT("cvt.rzi.s16.f32 w, a");
    SHORT("cvt.rni.u16.f16 w, x");
    SHORT("cvt.rmi.f16.f16 w, x");
    LONG("cvt.rzi.s64.f32 D, a");
    LONG("cvt.rzi.u64.f32 D, a");
    LONG("cvt.rzi.u64.f64 D, A");
    EACH_ROUNDING(SHORT, "cvt", ".f16.f32 w, a");
    EACH_ROUNDING(SHORT, "cvt", ".bf16.f32 w, a");
    // A NaN from double keeps some of its payload.
    asm volatile("testp.notanumber.f64 p, A; @p mov.b64 A, 0;");
    EACH_ROUNDING(WORD, "cvt", ".f32.f64 d, A");
    SHORT("cvt.rn.f16.f64 w, A");
    SHORT("cvt.rn.bf16.f64 w, A");
    SHORT("cvt.rn.relu.f16.f32 w, a");
    SHORT("cvt.rn.satfinite.f16.f32 w, a");
    SHORT("cvt.rn.bf16.f16 w, x");
    WORD("cvt.rn.ftz.f32.f64 d, A");
    WORD("cvt.sat.f32.f32 d, a");
    WORD("cvt.ftz.f32.f32 d, a");
    WORD("cvt.f32.f16 d, x");
    WORD("cvt.f32.bf16 d, x");
    WORD("cvt.rn.f16x2.f32 d, a, b");
    WORD("cvt.rz.relu.bf16x2.f32 d, a, b");
    WORD("cvt.rna.tf32.f32 d, a");
    WORD("cvt.rn.tf32.f32 d, a");
    WORD("cvt.rz.relu.tf32.f32 d, a");
    DOUBLE("cvt.f64.f32 D, a");
    DOUBLE("cvt.ftz.f64.f32 D, a");
    DOUBLE("cvt.f64.f16 D, x");
    SHORT("cvt.rn.satfinite.e4m3x2.f32 w, a, b");
    SHORT("cvt.rn.satfinite.e5m2x2.f32 w, a, b");
    SHORT("cvt.rn.satfinite.relu.e4m3x2.f32 w, a, b");
    SHORT("mov.b32 e, {x, y}; cvt.rn.satfinite.e5m2x2.f16x2 w, e");
    WORD("cvt.rn.f16x2.e4m3x2 d, x");
    WORD("cvt.rn.f16x2.e5m2x2 d, x");
}

KERNEL(halves) {
    SET_INPUTS(F16, F16X2, F64);
    SHORT("add.rn.f16 w, x, y");
    SHORT("sub.rn.ftz.f16 w, x, y");
    SHORT("mul.rn.sat.f16 w, x, y");
    SHORT("fma.rn.f16 w, x, y, z");
    SHORT("fma.rn.relu.f16 w, x, y, z");
    SHORT("neg.f16 w, x");
    SHORT("abs.f16 w, x");
    SHORT("min.f16 w, x, y");
    SHORT("max.NaN.f16 w, x, y");
    SHORT("set.lt.f16.f16 w, x, y");
    WORD("add.rn.f16x2 d, a, b");
    WORD("sub.rn.f16x2 d, a, b");
    WORD("mul.rn.f16x2 d, a, b");
    WORD("fma.rn.f16x2 d, a, b, c");
    WORD("fma.rn.ftz.sat.f16x2 d, a, b, c");
    WORD("neg.f16x2 d, a");
    WORD("abs.f16x2 d, a");
    WORD("max.f16x2 d, a, b");
    WORD("min.xorsign.abs.f16x2 d, a, b");
    WORD("set.geu.f16x2.f16x2 d, a, b");
    WORD("set.eq.u32.f16x2 d, a, b");
    TRUTH("setp.gt.f16 p, x, y");
    TRUTHS("setp.le.f16x2 p|q, a, b");
}

KERNEL(bfloats) {
    SET_INPUTS(BF16, BF16X2, F64);
    SHORT("add.rn.bf16 w, x, y");
    SHORT("mul.rn.bf16 w, x, y");
    SHORT("fma.rn.bf16 w, x, y, z");
    SHORT("neg.bf16 w, x");
    SHORT("max.bf16 w, x, y");
    WORD("sub.rn.bf16x2 d, a, b");
    WORD("mul.rn.bf16x2 d, a, b");
    WORD("fma.rn.bf16x2 d, a, b, c");
    WORD("fma.rn.relu.bf16x2 d, a, b, c");
    WORD("abs.bf16x2 d, a");
    WORD("min.NaN.bf16x2 d, a, b");
    WORD("set.lt.bf16x2.bf16x2 d, a, b");
    TRUTH("setp.neu.bf16 p, x, y");
}

#define CLOSE(text) LONG(text "; cvt.f64.f32 D, d")
#define ANGLE(operand) ((u64)__float_as_uint(3.14f * signed_share(operand)))

KERNEL(close_in_ratio) {
    SET_INPUTS(F16, F32, F64);
    CLOSE("rcp.approx.f32 d, a");
    CLOSE("rcp.approx.ftz.f32 d, a");
    CLOSE("sqrt.approx.f32 d, a");
    CLOSE("rsqrt.approx.f32 d, a");
    CLOSE("rsqrt.approx.ftz.f32 d, a");
    CLOSE("ex2.approx.ftz.f32 d, a");
    CLOSE("div.approx.ftz.f32 d, a, b");
    CLOSE("div.full.ftz.f32 d, a, b");
    LONG("rsqrt.approx.f64 D, A");
}

KERNEL(close_in_distance) {
    SET_INPUTS(F16, ANGLE, F64);
    CLOSE("sin.approx.f32 d, a");
    CLOSE("cos.approx.ftz.f32 d, a");
    CLOSE("abs.f32 e, a; lg2.approx.f32 d, e");
}

KERNEL(close_roughly) {
    SET_INPUTS(F16, F32, F64);
    CLOSE("tanh.approx.f32 d, a");
    CLOSE("tanh.approx.f16 w, x; cvt.f32.f16 d, w");
    CLOSE("ex2.approx.f16 w, x; cvt.f32.f16 d, w");
    CLOSE("cvt.rn.bf16.f32 w, a; tanh.approx.bf16 w, w; cvt.f32.bf16 d, w");
    LONG("rcp.approx.ftz.f64 D, A");
    LONG("rsqrt.approx.ftz.f64 D, A");
}

KERNEL(close_float_library) {
    Rows rows(out);
    float x = 4 * signed_share(1), size = fabsf(x);
    for (float value :
         {expf(x), logf(size), powf(size, x), erff(x), tanhf(x), sinf(1e7f * x), atan2f(x, 0.3f)})
        rows.put_close(value);
}

KERNEL(close_double_library) {
    Rows rows(out);
    double x = 4.0 * signed_share(2), size = fabs(x);
    for (double value : {exp(x), log(size), pow(size, x), cos(1e12 * x), cbrt(x), fmod(1e9 * x, 0.7)})
        rows.put_close(value);
}
