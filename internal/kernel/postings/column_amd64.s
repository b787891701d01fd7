//go:build !purego

#include "textflag.h"

#define ADD4(at, Y) \
	VMULPD  at(SI)(AX*8), Y0, Y; \
	VADDPD  at(DI)(AX*8), Y, Y; \
	VMOVUPD Y, at(DI)(AX*8)

// func addColumnAVX2(row []float64, weight float64, column []float64)
TEXT ·addColumnAVX2(SB), NOSPLIT, $0-56
	MOVQ         row_base+0(FP), DI
	MOVQ         row_len+8(FP), CX
	VBROADCASTSD weight+24(FP), Y0
	MOVQ         column_base+32(FP), SI
	XORQ         AX, AX
	JMP          test

loop:
	ADD4(0, Y1)
	ADD4(32, Y2)
	ADD4(64, Y3)
	ADD4(96, Y4)
	ADDQ $16, AX

test:
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET
