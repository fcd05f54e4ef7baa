//go:build !purego

#include "textflag.h"

// Vector instructions that Go's assembler lacks, by register number.
#define FADD(m, n, d) WORD $(0x4e20d400 | m<<16 | n<<5 | d)
#define FADDP(m, n, d) WORD $(0x6e20d400 | m<<16 | n<<5 | d)
#define FMAX(m, n, d) WORD $(0x4e20f400 | m<<16 | n<<5 | d)
#define SCVTF(n, d) WORD $(0x4e21d800 | n<<5 | d)
#define WIDEN_BYTES(high, n, d) WORD $(0x0f08a400 | high<<30 | n<<5 | d)
#define WIDEN_HALVES(high, n, d) WORD $(0x0f10a400 | high<<30 | n<<5 | d)
#define SMULL_BYTES(high, m, n, d) WORD $(0x0e20c000 | high<<30 | m<<16 | n<<5 | d)
#define SADALP_HALVES(n, d) WORD $(0x4e606800 | n<<5 | d)

// Each loader puts the next 16 elements at R1 into V4 to V7.
#define FLOATS VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
#define INT8S \
	VLD1.P 16(R1), [V6.B16] \
	WIDEN_BYTES(0, 6, 5) \
	WIDEN_BYTES(1, 6, 7) \
	WIDEN_HALVES(0, 5, 4) \
	WIDEN_HALVES(1, 5, 5) \
	WIDEN_HALVES(0, 7, 6) \
	WIDEN_HALVES(1, 7, 7) \
	SCVTF(4, 4) \
	SCVTF(5, 5) \
	SCVTF(6, 6) \
	SCVTF(7, 7)

// CLEAR zeroes V0 to V3, and TOTAL leaves their sum in F0.
#define CLEAR \
	VMOVI $0, V0.B16 \
	VMOVI $0, V1.B16 \
	VMOVI $0, V2.B16 \
	VMOVI $0, V3.B16

#define TOTAL \
	FADD(1, 0, 0) \
	FADD(3, 2, 2) \
	FADD(2, 0, 0) \
	FADDP(0, 0, 0) \
	FADDP(0, 0, 0)

// DOT leaves in F0 the inner product of R2 elements at R1 and at R0.
#define DOT(LOAD) \
	CLEAR \
loop: \
	LOAD \
	VLD1.P 64(R0), [V8.S4, V9.S4, V10.S4, V11.S4] \
	VFMLA  V4.S4, V8.S4, V0.S4 \
	VFMLA  V5.S4, V9.S4, V1.S4 \
	VFMLA  V6.S4, V10.S4, V2.S4 \
	VFMLA  V7.S4, V11.S4, V3.S4 \
	SUBS   $16, R2 \
	BNE    loop \
	TOTAL

// UPDATE replaces R2 elements at R0 by OP of them and the elements at R1.
#define UPDATE(LOAD, OP) \
loop: \
	LOAD \
	VLD1   (R0), [V0.S4, V1.S4, V2.S4, V3.S4] \
	OP \
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0) \
	SUBS   $16, R2 \
	BNE    loop

#define SCALED \
	VFMLA V4.S4, V8.S4, V0.S4 \
	VFMLA V5.S4, V8.S4, V1.S4 \
	VFMLA V6.S4, V8.S4, V2.S4 \
	VFMLA V7.S4, V8.S4, V3.S4

#define LARGER FMAX(4, 0, 0); FMAX(5, 1, 1); FMAX(6, 2, 2); FMAX(7, 3, 3)

TEXT ·dot(SB), NOSPLIT, $0-28
	MOVD  a+0(FP), R1
	MOVD  b+8(FP), R0
	MOVD  n+16(FP), R2
	DOT(FLOATS)
	FMOVS F0, ret+24(FP)
	RET

TEXT ·addScaled(SB), NOSPLIT, $0-32
	MOVD  dst+0(FP), R0
	FMOVS alpha+8(FP), F8
	MOVD  x+16(FP), R1
	MOVD  n+24(FP), R2
	VDUP  V8.S[0], V8.S4
	UPDATE(FLOATS, SCALED)
	RET

TEXT ·addScaledInt8(SB), NOSPLIT, $0-32
	MOVD  dst+0(FP), R0
	FMOVS alpha+8(FP), F8
	MOVD  x+16(FP), R1
	MOVD  n+24(FP), R2
	VDUP  V8.S[0], V8.S4
	UPDATE(INT8S, SCALED)
	RET

#define UPDATED_PRODUCT(x, dst, next, sum) VFMLA x.S4, V8.S4, dst.S4; VFMLA dst.S4, next.S4, sum.S4

TEXT ·addScaledDot(SB), NOSPLIT, $0-44
	MOVD  dst+0(FP), R0
	FMOVS alpha+8(FP), F8
	MOVD  x+16(FP), R1
	MOVD  next+24(FP), R3
	MOVD  n+32(FP), R2
	VDUP  V8.S[0], V8.S4
	CLEAR

loop:
	FLOATS
	VLD1   (R0), [V12.S4, V13.S4, V14.S4, V15.S4]
	VLD1.P 64(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	UPDATED_PRODUCT(V4, V12, V16, V0)
	UPDATED_PRODUCT(V5, V13, V17, V1)
	UPDATED_PRODUCT(V6, V14, V18, V2)
	UPDATED_PRODUCT(V7, V15, V19, V3)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R0)
	SUBS   $16, R2
	BNE    loop

	TOTAL
	FMOVS F0, ret+40(FP)
	RET

TEXT ·dotBytes(SB), NOSPLIT, $0-28
	MOVD a+0(FP), R1
	MOVD b+8(FP), R0
	MOVD n+16(FP), R2
	CLEAR

loop:
	VLD1.P 16(R1), [V4.B16]
	VLD1.P 16(R0), [V5.B16]
	SMULL_BYTES(0, 4, 5, 6)
	SMULL_BYTES(1, 4, 5, 7)
	SADALP_HALVES(6, 0)
	SADALP_HALVES(7, 1)
	SUBS   $16, R2
	BNE    loop

	VADD  V1.S4, V0.S4, V0.S4
	VADDV V0.S4, V0
	FMOVS F0, ret+24(FP)
	RET

TEXT ·maximum(SB), NOSPLIT, $0-24
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD n+16(FP), R2
	UPDATE(FLOATS, LARGER)
	RET

#define TILE_LOAD(index, row, a, b, c, d) \
	MOVD (8*index)(R3), row \
	ADD  R2, row \
	VLD1 (R12), [a.S4, b.S4, c.S4, d.S4] \
	ADD  R1, R12

#define TILE_ROW(row, value, a, b, c, d) \
	VLD1R.P 4(row), [value.S4] \
	VFMLA   V24.S4, value.S4, a.S4 \
	VFMLA   V25.S4, value.S4, b.S4 \
	VFMLA   V26.S4, value.S4, c.S4 \
	VFMLA   V27.S4, value.S4, d.S4

#define TILE_STORE(a, b, c, d) \
	VST1 [a.S4, b.S4, c.S4, d.S4], (R0) \
	ADD  R1, R0

TEXT ·tile(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD stride+8(FP), R1
	MOVD a+16(FP), R2
	MOVD offsets+24(FP), R3
	MOVD strip+32(FP), R4
	MOVD depth+40(FP), R5
	MOVD R0, R12
	TILE_LOAD(0, R6, V0, V1, V2, V3)
	TILE_LOAD(1, R7, V4, V5, V6, V7)
	TILE_LOAD(2, R8, V8, V9, V10, V11)
	TILE_LOAD(3, R9, V12, V13, V14, V15)
	TILE_LOAD(4, R10, V16, V17, V18, V19)
	TILE_LOAD(5, R11, V20, V21, V22, V23)

loop:
	VLD1.P 64(R4), [V24.S4, V25.S4, V26.S4, V27.S4]
	TILE_ROW(R6, V28, V0, V1, V2, V3)
	TILE_ROW(R7, V29, V4, V5, V6, V7)
	TILE_ROW(R8, V30, V8, V9, V10, V11)
	TILE_ROW(R9, V31, V12, V13, V14, V15)
	TILE_ROW(R10, V28, V16, V17, V18, V19)
	TILE_ROW(R11, V29, V20, V21, V22, V23)
	SUBS   $1, R5
	BNE    loop

	TILE_STORE(V0, V1, V2, V3)
	TILE_STORE(V4, V5, V6, V7)
	TILE_STORE(V8, V9, V10, V11)
	TILE_STORE(V12, V13, V14, V15)
	TILE_STORE(V16, V17, V18, V19)
	TILE_STORE(V20, V21, V22, V23)
	RET
