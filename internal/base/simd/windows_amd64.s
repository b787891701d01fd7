//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func weighAVX2(r *Ring, x []byte, planes *[32]byte) uint64
//
// Each byte of Y0 is the distance on one of 32 neighbouring diagonals. A match
// compares as -1, so adding the letter that enters a window and subtracting the
// one that leaves it slides all 32 windows on.
TEXT ·weighAVX2(SB), NOSPLIT, $0-48
	MOVQ r+0(FP), AX
	MOVQ Ring_window(AX), R8
	MOVQ Ring_size(AX), R9
	MOVQ Ring_letters(AX), R10
	MOVQ Ring_offsets(AX), R11
	MOVQ x_base+8(FP), SI
	MOVQ x_len+16(FP), R12
	MOVQ planes+32(FP), AX
	VBROADCASTI128 (AX), Y8
	VBROADCASTI128 16(AX), Y9
	VMOVQ R8, X10
	VPBROADCASTB X10, Y10
	VPXOR Y11, Y11, Y11
	VPXOR Y12, Y12, Y12 // the sums of the weights' low bytes
	VPXOR Y13, Y13, Y13 // and of their high bytes
	DECQ R8             // a window's last place
	ADDQ SI, R12
	SUBQ R8, R12        // the end of x's windows
	LEAQ (R10)(R8*1), R13
	XORQ DX, DX
	XORQ BX, BX

diagonals:
	VMOVDQA Y10, Y0
	LEAQ (R10)(BX*1), DI
	XORQ CX, CX
	JMP  opened

open:
	VPBROADCASTB (SI)(CX*1), Y1
	VPCMPEQB (DI)(CX*1), Y1, Y1
	VPADDB Y1, Y0, Y0
	INCQ CX

opened:
	CMPQ CX, R8
	JLT  open
	MOVQ SI, DI
	MOVQ BX, CX

slide:
	VPBROADCASTB (DI)(R8*1), Y1
	VPCMPEQB (R13)(CX*1), Y1, Y1
	VPADDB Y1, Y0, Y0
	VPADDUSB (R11)(CX*1), Y0, Y2
	VPSHUFB Y2, Y8, Y3
	VPSHUFB Y2, Y9, Y4
	VPSADBW Y11, Y3, Y3
	VPSADBW Y11, Y4, Y4
	VPADDQ Y3, Y12, Y12
	VPADDQ Y4, Y13, Y13
	VPBROADCASTB (DI), Y1
	VPCMPEQB (R10)(CX*1), Y1, Y1
	VPSUBB Y1, Y0, Y0
	INCQ CX
	CMPQ CX, R9
	CMOVQEQ DX, CX
	INCQ DI
	CMPQ DI, R12
	JCS  slide

	ADDQ $32, BX
	CMPQ BX, R9
	JLT  diagonals

	VPSLLQ $8, Y13, Y13
	VPADDQ Y13, Y12, Y12
	VEXTRACTI128 $1, Y12, X1
	VPADDQ X1, X12, X12
	VPSRLDQ $8, X12, X1
	VPADDQ X1, X12, X12
	VMOVQ X12, AX
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET
