//go:build !purego

#include "textflag.h"

// Each loader puts elements i to i+7 of the vector at SI into reg.
#define FLOATS(i, reg) VMOVUPS (4*i)(SI), reg
#define INT8S(i, reg) VPMOVSXBD i(SI), reg; VCVTDQ2PS reg, reg

#define PRODUCT(LOAD, i, sum) LOAD(i, Y8); VFMADD231PS (4*i)(DI), Y8, sum

// TOTAL leaves in X0 the sum of Y0 to Y3.
#define TOTAL \
	VADDPS       Y1, Y0, Y0 \
	VADDPS       Y3, Y2, Y2 \
	VADDPS       Y2, Y0, Y0 \
	VEXTRACTF128 $1, Y0, X1 \
	VADDPS       X1, X0, X0 \
	VHADDPS      X0, X0, X0 \
	VHADDPS      X0, X0, X0 \
	VZEROUPPER

// DOT leaves in X0 the inner product of CX elements at SI, of size bytes each,
// and at DI. Four sums hide the latency of a fused multiply-add.
#define DOT(LOAD, size) \
	VZEROALL \
	TESTQ $16, CX \
	JZ    pairs \
	PRODUCT(LOAD, 0, Y0) \
	PRODUCT(LOAD, 8, Y1) \
	ADDQ  $(16*size), SI \
	ADDQ  $64, DI \
pairs: \
	SHRQ $5, CX \
	JZ   total \
loop: \
	PRODUCT(LOAD, 0, Y0) \
	PRODUCT(LOAD, 8, Y1) \
	PRODUCT(LOAD, 16, Y2) \
	PRODUCT(LOAD, 24, Y3) \
	ADDQ $(32*size), SI \
	ADDQ $128, DI \
	DECQ CX \
	JNZ  loop \
total: \
	TOTAL

// UPDATE replaces CX elements at DI by OP of them and the elements at SI.
#define UPDATE(LOAD, size, OP) \
loop: \
	LOAD(0, Y1) \
	LOAD(8, Y2) \
	OP(0(DI), Y1) \
	OP(32(DI), Y2) \
	VMOVUPS Y1, (DI) \
	VMOVUPS Y2, 32(DI) \
	ADDQ    $(16*size), SI \
	ADDQ    $64, DI \
	SUBQ    $16, CX \
	JNZ     loop \
	VZEROUPPER

#define SCALED(old, reg) VFMADD213PS old, Y0, reg
#define LARGER(old, reg) VMAXPS old, reg, reg

TEXT ·dot(SB), NOSPLIT, $0-28
	MOVQ  a+0(FP), SI
	MOVQ  b+8(FP), DI
	MOVQ  n+16(FP), CX
	DOT(FLOATS, 4)
	MOVSS X0, ret+24(FP)
	RET

TEXT ·addScaled(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	VBROADCASTSS alpha+8(FP), Y0
	MOVQ         x+16(FP), SI
	MOVQ         n+24(FP), CX
	UPDATE(FLOATS, 4, SCALED)
	RET

TEXT ·addScaledInt8(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	VBROADCASTSS alpha+8(FP), Y0
	MOVQ         x+16(FP), SI
	MOVQ         n+24(FP), CX
	UPDATE(INT8S, 1, SCALED)
	RET

#define UPDATED_PRODUCT(i, sum) \
	FLOATS(i, Y8) \
	VFMADD213PS (4*i)(DI), Y9, Y8 \
	VMOVUPS     Y8, (4*i)(DI) \
	VFMADD231PS (4*i)(DX), Y8, sum

TEXT ·addScaledDot(SB), NOSPLIT, $0-44
	VZEROALL
	MOVQ         dst+0(FP), DI
	VBROADCASTSS alpha+8(FP), Y9
	MOVQ         x+16(FP), SI
	MOVQ         next+24(FP), DX
	MOVQ         n+32(FP), CX
	PCALIGN      $32

loop:
	UPDATED_PRODUCT(0, Y0)
	UPDATED_PRODUCT(8, Y1)
	ADDQ $64, SI
	ADDQ $64, DI
	ADDQ $64, DX
	SUBQ $16, CX
	JNZ  loop

	TOTAL
	MOVSS X0, ret+40(FP)
	RET

// BYTE_PRODUCTS adds the products of the bytes at SI and DI to Y0. The
// multiplication wants one side unsigned, so that side's signs move to the other.
#define BYTE_PRODUCTS(a, b, ones) \
	VMOVDQU    (SI), a \
	VMOVDQU    (DI), b \
	VPSIGNB    a, b, b \
	VPABSB     a, a \
	VPMADDUBSW b, a, a \
	VPMADDWD   ones, a, a \
	VPADDD     Y1, Y0, Y0

TEXT ·dotBytes(SB), NOSPLIT, $0-28
	MOVQ     a+0(FP), SI
	MOVQ     b+8(FP), DI
	MOVQ     n+16(FP), CX
	VPXOR    Y0, Y0, Y0
	VPCMPEQW Y3, Y3, Y3
	VPABSW   Y3, Y3
	TESTQ    $16, CX
	JZ       pairs
	BYTE_PRODUCTS(X1, X2, X3)
	ADDQ     $16, SI
	ADDQ     $16, DI

pairs:
	SHRQ    $5, CX
	JZ      total
	PCALIGN $32

loop:
	PREFETCHT0 1024(SI)
	BYTE_PRODUCTS(Y1, Y2, Y3)
	ADDQ       $32, SI
	ADDQ       $32, DI
	DECQ       CX
	JNZ        loop

total:
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VZEROUPPER
	MOVSS        X0, ret+24(FP)
	RET

TEXT ·maximum(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ n+16(FP), CX
	UPDATE(FLOATS, 4, LARGER)
	RET

#define TILE_ROW(offset, left, right) \
	VBROADCASTSS (SI)(offset*1), Y14 \
	VFMADD231PS  Y12, Y14, left \
	VFMADD231PS  Y13, Y14, right

#define TILE_STORE(left, right) \
	VADDPS  (DI), left, left \
	VADDPS  32(DI), right, right \
	VMOVUPS left, (DI) \
	VMOVUPS right, 32(DI) \
	ADDQ    DX, DI

TEXT ·tile(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ stride+8(FP), DX
	MOVQ a+16(FP), SI
	MOVQ offsets+24(FP), AX
	MOVQ strip+32(FP), BX
	MOVQ depth+40(FP), CX
	MOVQ (AX), R8
	MOVQ 8(AX), R9
	MOVQ 16(AX), R10
	MOVQ 24(AX), R11
	MOVQ 32(AX), R12
	MOVQ 40(AX), R13
	VZEROALL
	PCALIGN $32

loop:
	VMOVUPS    (BX), Y12
	VMOVUPS    32(BX), Y13
	PREFETCHT0 2048(BX)
	TILE_ROW(R8, Y0, Y1)
	TILE_ROW(R9, Y2, Y3)
	TILE_ROW(R10, Y4, Y5)
	TILE_ROW(R11, Y6, Y7)
	TILE_ROW(R12, Y8, Y9)
	TILE_ROW(R13, Y10, Y11)
	ADDQ       $4, SI
	ADDQ       $64, BX
	DECQ       CX
	JNZ        loop

	TILE_STORE(Y0, Y1)
	TILE_STORE(Y2, Y3)
	TILE_STORE(Y4, Y5)
	TILE_STORE(Y6, Y7)
	TILE_STORE(Y8, Y9)
	TILE_STORE(Y10, Y11)
	VZEROUPPER
	RET
