//go:build !purego

#include "textflag.h"

// V16 to V23 are classBits. V24 is 64, V25 is 0x20, and V26 has each byte's bit in a mask.

// CLASSIFY looks sixteen bytes up. Those outside ASCII are in neither half, and stay letters.
#define CLASSIFY(text, class) \
	VMOVI $1, class.B16; \
	VTBX  text.B16, [V16.B16, V17.B16, V18.B16, V19.B16], class.B16; \
	VSUB  V24.B16, text.B16, V8.B16; \
	VTBX  V8.B16, [V20.B16, V21.B16, V22.B16, V23.B16], class.B16; \
	VAND  V25.B16, class.B16, V8.B16; \
	VORR  V8.B16, text.B16, text.B16

#define PICK(class, bits) \
	VCMTST V12.B16, class.B16, bits.B16; \
	VAND   V26.B16, bits.B16, bits.B16

// MASK writes the next of the six masks. Three rounds of adding pairs make a byte of every eight.
#define MASK(bit) \
	VMOVI   $bit, V12.B16; \
	PICK(V4, V8); PICK(V5, V9); PICK(V6, V10); PICK(V7, V11); \
	VADDP   V9.B16, V8.B16, V8.B16; \
	VADDP   V11.B16, V10.B16, V10.B16; \
	VADDP   V10.B16, V8.B16, V8.B16; \
	VADDP   V8.B16, V8.B16, V8.B16; \
	FMOVD.P F8, 8(R1)

// func lowerAndClassifyNEON(text []byte, classes []Classes)
TEXT ·lowerAndClassifyNEON(SB), NOSPLIT, $0-48
	MOVD   text_base+0(FP), R0
	MOVD   classes_base+24(FP), R1
	MOVD   classes_len+32(FP), R2
	CBZ    R2, done
	MOVD   $·classBits(SB), R3
	VLD1.P 64(R3), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1   (R3), [V20.B16, V21.B16, V22.B16, V23.B16]
	VMOVI  $64, V24.B16
	VMOVI  $0x20, V25.B16
	MOVD   $0x8040201008040201, R3
	VDUP   R3, V26.D2

loop:
	VLD1   (R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	CLASSIFY(V0, V4); CLASSIFY(V1, V5); CLASSIFY(V2, V6); CLASSIFY(V3, V7)
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	MASK(1); MASK(2); MASK(4); MASK(8); MASK(0x10); MASK(0x40)
	SUBS   $1, R2
	BNE    loop

done:
	RET
