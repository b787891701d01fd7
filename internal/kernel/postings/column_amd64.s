//go:build !purego

#include "textflag.h"

// ADD4 adds OP of Y0 and four of the column to the row.
#define ADD4(OP, at, Y) \
	OP      at(SI)(AX*8), Y0, Y; \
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
	ADD4(VMULPD, 0, Y1)
	ADD4(VMULPD, 32, Y2)
	ADD4(VMULPD, 64, Y3)
	ADD4(VMULPD, 96, Y4)
	ADDQ $16, AX

test:
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET

// func addColumnMinimaAVX2(row []float64, own float64, column []float64)
TEXT ·addColumnMinimaAVX2(SB), NOSPLIT, $0-56
	MOVQ         row_base+0(FP), DI
	MOVQ         row_len+8(FP), CX
	VBROADCASTSD own+24(FP), Y0
	MOVQ         column_base+32(FP), SI
	XORQ         AX, AX
	JMP          test

loop:
	ADD4(VMINPD, 0, Y1)
	ADD4(VMINPD, 32, Y2)
	ADD4(VMINPD, 64, Y3)
	ADD4(VMINPD, 96, Y4)
	ADDQ $16, AX

test:
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET
