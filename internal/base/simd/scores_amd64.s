//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func addScaledAVX2(sum []float64, scale float64, x []float32)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-56
	MOVQ         sum_base+0(FP), DI
	MOVQ         sum_len+8(FP), CX
	VBROADCASTSD scale+24(FP), Y1
	MOVQ         x_base+32(FP), SI
	XORQ         BX, BX

loop:
	VCVTPS2PD (SI)(BX*4), Y0
	VMULPD    Y1, Y0, Y0
	VADDPD    (DI)(BX*8), Y0, Y0
	VMOVUPD   Y0, (DI)(BX*8)
	ADDQ      $4, BX
	CMPQ      BX, CX
	JLT       loop
	VZEROUPPER
	RET

// NEXT moves BX on by a vector, but not past CX, where the last one starts.
#define NEXT \
	ADDQ    $4, BX; \
	CMPQ    BX, CX; \
	CMOVQGT CX, BX

// func greatestAVX2(values []float64) int
TEXT ·greatestAVX2(SB), NOSPLIT, $0-32
	MOVQ         values_base+0(FP), SI
	MOVQ         values_len+8(FP), CX
	SUBQ         $4, CX
	VBROADCASTSD (SI), Y0
	MOVQ         $-4, BX

most:
	NEXT
	VMOVUPD (SI)(BX*8), Y1
	VMAXPD  Y0, Y1, Y0     // With a NaN on either side, this keeps Y0.
	CMPQ    BX, CX
	JLT     most
	VPERMPD $0x4e, Y0, Y1
	VMAXPD  Y0, Y1, Y0
	VPERMPD $0xb1, Y0, Y1
	VMAXPD  Y0, Y1, Y0
	MOVQ    $-4, BX

find:
	NEXT
	VCMPPD    $0, (SI)(BX*8), Y0, Y1
	VMOVMSKPD Y1, AX
	BSFL      AX, AX
	JNE       found
	CMPQ      BX, CX
	JLT       find
	XORQ      AX, AX
	XORQ      BX, BX

found:
	ADDQ BX, AX
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

#define TERM(i) \
	VBROADCASTSD (exponentTerms_taylor+8*i)(AX), Y4; \
	VMULPD       Y0, Y3, Y3; \
	VADDPD       Y4, Y3, Y3

// func exponentialsAVX2(sums *[quad]float64, out, x []float64, shift, scale float64)
TEXT ·exponentialsAVX2(SB), NOSPLIT, $0-72
	MOVQ         out_base+8(FP), DI
	MOVQ         out_len+16(FP), CX
	MOVQ         x_base+32(FP), SI
	VBROADCASTSD shift+56(FP), Y6
	VBROADCASTSD scale+64(FP), Y7
	LEAQ         ·expTerms(SB), AX
	VBROADCASTSD exponentTerms_least(AX), Y8
	VBROADCASTSD exponentTerms_log2e(AX), Y9
	VBROADCASTSD exponentTerms_round(AX), Y10
	VBROADCASTSD exponentTerms_ln2High(AX), Y11
	VBROADCASTSD exponentTerms_ln2Low(AX), Y12
	VXORPD       Y5, Y5, Y5
	XORQ         BX, BX

loop:
	VMOVUPD      (SI)(BX*8), Y0
	VSUBPD       Y6, Y0, Y0
	VMULPD       Y7, Y0, Y0
	VMAXPD       Y0, Y8, Y0
	VMULPD       Y9, Y0, Y1
	VADDPD       Y10, Y1, Y1                   // rounded
	VSUBPD       Y10, Y1, Y2                   // k
	VMULPD       Y11, Y2, Y3
	VSUBPD       Y3, Y0, Y0
	VMULPD       Y12, Y2, Y3
	VSUBPD       Y3, Y0, Y0                    // r
	VBROADCASTSD exponentTerms_taylor(AX), Y3
	TERM(1); TERM(2); TERM(3); TERM(4); TERM(5); TERM(6); TERM(7)
	TERM(8); TERM(9); TERM(10); TERM(11); TERM(12); TERM(13)
	VPSLLQ       $52, Y1, Y1
	VMULPD       Y1, Y3, Y3
	VMOVUPD      Y3, (DI)(BX*8)
	VADDPD       Y3, Y5, Y5
	ADDQ         $4, BX
	CMPQ         BX, CX
	JLT          loop
	MOVQ         sums+0(FP), DI
	VMOVUPD      Y5, (DI)
	VZEROUPPER
	RET
