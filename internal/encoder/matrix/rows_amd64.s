//go:build !purego

#include "textflag.h"

#define LENGTH      ·constants+0(SB)
#define TINY        ·constants+4(SB)
#define ROUNDER     ·constants+8(SB)
#define LEAST_POWER ·constants+12(SB)
#define MOST_POWER  ·constants+16(SB)
#define ONE         ·constants+20(SB)
#define EXP1        ·constants+24(SB)
#define EXP2        ·constants+28(SB)
#define EXP3        ·constants+32(SB)
#define EXP4        ·constants+36(SB)
#define PHI0        ·constants+40(SB)
#define PHI1        ·constants+44(SB)
#define PHI2        ·constants+48(SB)
#define MOST_SQUARE ·constants+52(SB)

// Registers: SI the row, CX its length, AX the position. VALUES are the eight there.
#define VALUES (SI)(AX*4)

#define EACH(loop) \
	XORQ AX, AX; \
loop:

#define NEXT(loop) \
	ADDQ $8, AX; \
	CMPQ AX, CX; \
	JLT  loop

// REDUCE combines the lanes of Y into the first of its half X, in the order of sums.total.
#define REDUCE(OP, Y, X) \
	VEXTRACTF128 $1, Y, X1; \
	OP           X1, X, X; \
	VMOVHLPS     X, X, X1; \
	OP           X1, X, X; \
	VMOVSHDUP    X, X1; \
	OP           X1, X, X

#define POWER_CONSTANTS \
	VBROADCASTSS LEAST_POWER, Y7; \
	VBROADCASTSS MOST_POWER, Y8; \
	VBROADCASTSS ROUNDER, Y9; \
	VBROADCASTSS ONE, Y10; \
	VBROADCASTSS EXP1, Y11; \
	VBROADCASTSS EXP2, Y12; \
	VBROADCASTSS EXP3, Y13; \
	VBROADCASTSS EXP4, Y14

// POWER sets Y0 to 2 to the power of Y0. It uses Y1 and Y2.
#define POWER \
	VMAXPS Y7, Y0, Y0; \
	VMINPS Y8, Y0, Y0; \
	VADDPS Y9, Y0, Y1; \
	VSUBPS Y9, Y1, Y2; \
	VSUBPS Y2, Y0, Y2; \
	VMULPS Y14, Y2, Y0; \
	VADDPS Y13, Y0, Y0; \
	VMULPS Y2, Y0, Y0; \
	VADDPS Y12, Y0, Y0; \
	VMULPS Y2, Y0, Y0; \
	VADDPS Y11, Y0, Y0; \
	VMULPS Y2, Y0, Y0; \
	VADDPS Y10, Y0, Y0; \
	VPSLLD $23, Y1, Y1; \
	VPADDD Y1, Y0, Y0

// func quantizeAVX2(dst []int16, x []float32) float32
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-52
	MOVQ   dst_base+0(FP), DI
	MOVQ   x_base+24(FP), SI
	MOVQ   x_len+32(FP), CX
	VXORPS Y2, Y2, Y2
	EACH(square)
	VMOVUPS VALUES, Y0
	VMULPS  Y0, Y0, Y0
	VADDPS  Y0, Y2, Y2
	NEXT(square)
	REDUCE(VADDPS, Y2, X2)
	VADDSS       TINY, X2, X2
	VSQRTSS      X2, X2, X2
	VMOVSS       LENGTH, X3
	VDIVSS       X3, X2, X0
	VMOVSS       X0, ret+48(FP)
	VDIVSS       X2, X3, X3
	VBROADCASTSS X3, Y3
	EACH(round)
	VMULPS       VALUES, Y3, Y0
	VCVTPS2DQ    Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSDW    X1, X0, X0
	VMOVDQU      X0, (DI)(AX*2)
	NEXT(round)
	VZEROUPPER
	RET

// func geluAVX2(x []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	POWER_CONSTANTS
	VBROADCASTSS PHI0, Y4
	VBROADCASTSS PHI1, Y5
	VBROADCASTSS PHI2, Y6
	VBROADCASTSS MOST_SQUARE, Y15
	EACH(value)
	VMOVUPS VALUES, Y3
	VMULPS  Y3, Y3, Y1
	VMINPS  Y15, Y1, Y1
	VMULPS  Y6, Y1, Y0
	VADDPS  Y5, Y0, Y0
	VMULPS  Y1, Y0, Y0
	VADDPS  Y4, Y0, Y0
	VMULPS  Y3, Y0, Y0
	POWER
	VADDPS  Y10, Y0, Y0
	VDIVPS  Y0, Y3, Y0
	VMOVUPS Y0, VALUES
	NEXT(value)
	VZEROUPPER
	RET

// func softmaxAVX2(x []float32, scale float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-28
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	POWER_CONSTANTS
	VBROADCASTSS scale+24(FP), Y5
	VMOVUPS      (SI), Y4
	EACH(most)
	VMAXPS VALUES, Y4, Y4
	NEXT(most)
	REDUCE(VMAXPS, Y4, X4)
	VBROADCASTSS X4, Y4
	VXORPS       Y3, Y3, Y3
	EACH(raise)
	VMOVUPS VALUES, Y0
	VSUBPS  Y4, Y0, Y0
	VMULPS  Y5, Y0, Y0
	POWER
	VADDPS  Y0, Y3, Y3
	VMOVUPS Y0, VALUES
	NEXT(raise)
	REDUCE(VADDPS, Y3, X3)
	VDIVSS       X3, X10, X3
	VBROADCASTSS X3, Y3
	EACH(divide)
	VMULPS  VALUES, Y3, Y0
	VMOVUPS Y0, VALUES
	NEXT(divide)
	VZEROUPPER
	RET

// func addAVX2(x, y []float32) (sum, squares float32)
TEXT ·addAVX2(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DI
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	EACH(value)
	VMOVUPS VALUES, Y0
	VADDPS  (DI)(AX*4), Y0, Y0
	VMOVUPS Y0, VALUES
	VADDPS  Y0, Y2, Y2
	VMULPS  Y0, Y0, Y0
	VADDPS  Y0, Y3, Y3
	NEXT(value)
	REDUCE(VADDPS, Y2, X2)
	REDUCE(VADDPS, Y3, X3)
	VMOVSS X2, sum+48(FP)
	VMOVSS X3, squares+52(FP)
	VZEROUPPER
	RET

// func standardizeAVX2(x, gain, bias []float32, mean, factor float32)
TEXT ·standardizeAVX2(SB), NOSPLIT, $0-80
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         gain_base+24(FP), DI
	MOVQ         bias_base+48(FP), DX
	VBROADCASTSS mean+72(FP), Y1
	VBROADCASTSS factor+76(FP), Y2
	EACH(value)
	VMOVUPS VALUES, Y0
	VSUBPS  Y1, Y0, Y0
	VMULPS  Y2, Y0, Y0
	VMULPS  (DI)(AX*4), Y0, Y0
	VADDPS  (DX)(AX*4), Y0, Y0
	VMOVUPS Y0, VALUES
	NEXT(value)
	VZEROUPPER
	RET
