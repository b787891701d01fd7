//go:build !purego

#include "textflag.h"

#define SPLAT(ch, X, Y) \
	MOVL $ch, AX; \
	VMOVD AX, X; \
	VPBROADCASTB X, Y

#define STORE(Y, at) \
	VPMOVMSKB Y, AX; \
	MOVL AX, (at)(DI)

// HALF handles 32 bytes, and writes the lower or upper half of the six masks.
// Just the bytes outside ASCII are negative, so signed comparisons serve.
#define HALF(from, to) \
	VMOVDQU from(SI), Y0; \
	VPOR Y4, Y0, Y1; \
	VPCMPGTB Y5, Y1, Y2; \
	VPCMPGTB Y1, Y6, Y1; \
	VPAND Y1, Y2, Y1; \
	VPOR Y0, Y1, Y2; \
	STORE(Y2, to+0); \
	VPAND Y4, Y1, Y1; \
	VPOR Y0, Y1, Y1; \
	VMOVDQU Y1, from(SI); \
	VPCMPGTB Y7, Y0, Y2; \
	VPCMPGTB Y0, Y8, Y1; \
	VPAND Y1, Y2, Y1; \
	STORE(Y1, to+8); \
	VPCMPEQB Y9, Y0, Y1; \
	STORE(Y1, to+16); \
	VPCMPEQB Y10, Y0, Y1; \
	VPCMPEQB Y11, Y0, Y2; \
	VPOR Y1, Y2, Y3; \
	VPCMPEQB Y8, Y0, Y1; \
	VPOR Y1, Y3, Y1; \
	STORE(Y1, to+24); \
	VPCMPEQB Y12, Y0, Y1; \
	VPCMPEQB Y13, Y0, Y2; \
	VPOR Y1, Y3, Y1; \
	VPOR Y1, Y2, Y1; \
	STORE(Y1, to+32); \
	VPCMPGTB Y4, Y0, Y2; \
	VPCMPGTB Y0, Y14, Y1; \
	VPAND Y1, Y2, Y1; \
	STORE(Y1, to+40)

// func lowerAndClassifyAVX2(text []byte, classes []Classes)
TEXT ·lowerAndClassifyAVX2(SB), NOSPLIT, $0-48
	MOVQ text_base+0(FP), SI
	MOVQ classes_base+24(FP), DI
	MOVQ classes_len+32(FP), CX
	SPLAT(0x20, X4, Y4)   // space, and the bit that makes a letter small
	SPLAT(0x60, X5, Y5)   // before a
	SPLAT(0x7b, X6, Y6)   // after z
	SPLAT(0x2f, X7, Y7)   // before 0
	SPLAT(0x3a, X8, Y8)   // after 9, and :
	SPLAT(0x5f, X9, Y9)   // _
	SPLAT(0x2e, X10, Y10) // .
	SPLAT(0x27, X11, Y11) // '
	SPLAT(0x2c, X12, Y12) // ,
	SPLAT(0x3b, X13, Y13) // ;
	SPLAT(0x7f, X14, Y14) // delete
	JMP  test

loop:
	HALF(0, 0)
	HALF(32, 4)
	ADDQ $64, SI
	ADDQ $48, DI

test:
	DECQ CX
	JGE  loop
	VZEROUPPER
	RET
