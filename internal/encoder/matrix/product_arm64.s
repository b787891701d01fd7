//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these instructions, so vectors are given by number.
// SMLAL adds the low four lanes of n, times lane i of m, to d; SMLAL2 the high four.
#define BY_LANE(code, m, i, n, d) WORD $(code | (i>>2)<<11 | (i&3)<<20 | m<<16 | n<<5 | d)
#define SMLAL(m, i, n, d)  BY_LANE(0x0f402000, m, i, n, d)
#define SMLAL2(m, i, n, d) BY_LANE(0x4f402000, m, i, n, d)
#define SCVTF4(d)          WORD $(0x4e21d800 | d<<5 | d)
#define FMUL4(m, d)        WORD $(0x6e20dc00 | m<<16 | d<<5 | d)
#define FADD4(m, d)        WORD $(0x4e20d400 | m<<16 | d<<5 | d)

// V16 to V27 are the sums, two for each row. V0 to V5 hold eight values of each
// row of a, which R1 to R6 point into. V6 and V7 hold two rows of b, which R7
// points into. R8 is the depth that is left.

#define ROW(a, i, b, left, right) \
	SMLAL(a, i, b, left); \
	SMLAL2(a, i, b, right)

#define ROWS(i, b) \
	ROW(0, i, b, 16, 17); ROW(1, i, b, 18, 19); ROW(2, i, b, 20, 21); \
	ROW(3, i, b, 22, 23); ROW(4, i, b, 24, 25); ROW(5, i, b, 26, 27)

#define PAIR(first, second) \
	VLD2.P 32(R7), [V6.H8, V7.H8]; \
	ROWS(first, 6); \
	ROWS(second, 7)

#define CLEAR(left, right) \
	VEOR left.B16, left.B16, left.B16; \
	VEOR right.B16, right.B16, right.B16

// For the results, R1 points to a's scales, V2 and V3 hold b's, V4 and V5 the
// bias, and R4 points to a row of out, which has R5 bytes.
#define STORE(left, right, Left, Right) \
	VLD1R.P 4(R1), [V0.S4]; \
	SCVTF4(left); FMUL4(0, left); FMUL4(2, left); FADD4(4, left); \
	SCVTF4(right); FMUL4(0, right); FMUL4(3, right); FADD4(5, right); \
	VST1 [Left.S4, Right.S4], (R4); \
	ADD  R5, R4

// func multiplyNEON(t *tile)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	MOVD tile_a(R0), R1
	MOVD tile_b(R0), R7
	MOVD tile_depth(R0), R8
	ADD  R8<<1, R1, R2
	ADD  R8<<1, R2, R3
	ADD  R8<<1, R3, R4
	ADD  R8<<1, R4, R5
	ADD  R8<<1, R5, R6
	CLEAR(V16, V17); CLEAR(V18, V19); CLEAR(V20, V21)
	CLEAR(V22, V23); CLEAR(V24, V25); CLEAR(V26, V27)

loop:
	VLD1.P 16(R1), [V0.H8]
	VLD1.P 16(R2), [V1.H8]
	VLD1.P 16(R3), [V2.H8]
	VLD1.P 16(R4), [V3.H8]
	VLD1.P 16(R5), [V4.H8]
	VLD1.P 16(R6), [V5.H8]
	PAIR(0, 1); PAIR(2, 3); PAIR(4, 5); PAIR(6, 7)
	SUBS   $8, R8
	BGT    loop

	MOVD tile_aScales(R0), R1
	MOVD tile_bScales(R0), R2
	MOVD tile_bias(R0), R3
	MOVD tile_out(R0), R4
	MOVD tile_stride(R0), R5
	LSL  $2, R5
	VLD1 (R2), [V2.S4, V3.S4]
	VLD1 (R3), [V4.S4, V5.S4]
	STORE(16, 17, V16, V17); STORE(18, 19, V18, V19); STORE(20, 21, V20, V21)
	STORE(22, 23, V22, V23); STORE(24, 25, V24, V25); STORE(26, 27, V26, V27)
	RET
