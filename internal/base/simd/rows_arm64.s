//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these instructions, so vectors are given by number. Each writes to d.
#define FMUL4(m, n, d) WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))
#define FADD4(m, d)    WORD $(0x4e20d400 | (m)<<16 | (d)<<5 | (d))
#define SCVTF4(d)      WORD $(0x4e21d800 | (d)<<5 | (d))

// WIDEN extends the signs of n's bytes (size 8) or half-words (16) into d and the vector after it.
#define WIDEN(size, n, d) \
	WORD $(0x0f00a400 | size<<16 | (n)<<5 | (d)); \
	WORD $(0x4f00a400 | size<<16 | (n)<<5 | (d+1))

// Registers: R0 the sum or step, R1 the matrix, R2 the bytes in a row, R3 the ids,
// R4 how many are left, R5 the values, R6 the scales, R7 the bytes between them, R8 an
// id, R9 its row. V0 to V7 are the sum or step, V8 a value, V16 on a row.

#define EACH(loop, test, body) \
	B       test; \
loop: \
	MOVWU.P 4(R3), R8; \
	MADD    R2, R1, R8, R9; \
	body; \
test: \
	SUBS    $1, R4; \
	BGE     loop

#define ARGUMENTS \
	MOVD row+0(FP), R0; \
	MOVD m+8(FP), R8; \
	MOVD ids_base+16(FP), R3; \
	MOVD ids_len+24(FP), R4; \
	MOVD values_base+40(FP), R5; \
	MOVD Matrix_Weights(R8), R1; \
	MOVD Matrix_Width(R8), R2; \
	MOVD Matrix_Scales(R8), R6; \
	MOVD Matrix_Stride(R8), R7; \
	LSL  $2, R2; \
	LSL  $2, R7

#define BY_WIDTH \
	CMP $64, R2; \
	BLT width8; \
	BEQ width16; \
	CMP $96, R2; \
	BEQ width24

#define CLEAR \
	VMOVI $0, V0.B16; VMOVI $0, V1.B16; VMOVI $0, V2.B16; VMOVI $0, V3.B16; \
	VMOVI $0, V4.B16; VMOVI $0, V5.B16; VMOVI $0, V6.B16; VMOVI $0, V7.B16

// ADD_ROW adds V8 times V16 and V17 to vector s and the next.
#define ADD_ROW(s) \
	FMUL4(8, 16, 16); FADD4(16, s); \
	FMUL4(8, 17, 17); FADD4(17, s+1)

#define GATHER(s) \
	VLD1.P 32(R9), [V16.S4, V17.S4]; \
	ADD_ROW(s)

#define GATHER8 VLD1R.P 4(R5), [V8.S4]; GATHER(0)
#define GATHER16 GATHER8; GATHER(2)
#define GATHER24 GATHER16; GATHER(4)
#define GATHER32 GATHER24; GATHER(6)

// func gatherNEON(row *Row, m *Matrix, ids []uint32, values []float32)
TEXT ·gatherNEON(SB), NOSPLIT, $0-64
	ARGUMENTS
	CLEAR
	BY_WIDTH
	EACH(loop32, test32, GATHER32)
	FSTPQ (F6, F7), 96(R0)

store24:
	FSTPQ (F4, F5), 64(R0)

store16:
	FSTPQ (F2, F3), 32(R0)

store8:
	FSTPQ (F0, F1), (R0)
	RET

width24:
	EACH(loop24, test24, GATHER24)
	B store24

width16:
	EACH(loop16, test16, GATHER16)
	B store16

width8:
	EACH(loop8, test8, GATHER8)
	B store8

#define SCATTER_ROW \
	MADD    R7, R6, R8, R8; \
	VLD1R.P 4(R5), [V8.S4]; \
	VLD1R   (R8), [V9.S4]; \
	FMUL4(9, 8, 8)

#define SCATTER(s) \
	VLD1   (R9), [V16.S4, V17.S4]; \
	FMUL4(8, s, 18); FADD4(18, 16); \
	FMUL4(8, s+1, 19); FADD4(19, 17); \
	VST1.P [V16.S4, V17.S4], 32(R9)

#define SCATTER8 SCATTER_ROW; SCATTER(0)
#define SCATTER16 SCATTER8; SCATTER(2)
#define SCATTER24 SCATTER16; SCATTER(4)
#define SCATTER32 SCATTER24; SCATTER(6)

// func scatterNEON(row *Row, m *Matrix, ids []uint32, values []float32)
TEXT ·scatterNEON(SB), NOSPLIT, $0-64
	ARGUMENTS
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1   (R0), [V4.S4, V5.S4, V6.S4, V7.S4]
	BY_WIDTH
	EACH(loop32, test32, SCATTER32)
	RET

width24:
	EACH(loop24, test24, SCATTER24)
	RET

width16:
	EACH(loop16, test16, SCATTER16)
	RET

width8:
	EACH(loop8, test8, SCATTER8)
	RET

#define HALVES(n, s) \
	WIDEN(16, n, 16); \
	SCVTF4(16); SCVTF4(17); \
	ADD_ROW(s)

#define BYTES32 \
	VLD1R.P 4(R5), [V8.S4]; \
	VLD1    (R9), [V18.B16, V19.B16]; \
	WIDEN(8, 18, 20); WIDEN(8, 19, 22); \
	HALVES(20, 0); HALVES(21, 2); HALVES(22, 4); HALVES(23, 6)

// func gatherBytesNEON(sum *Row, table []byte, offsets []uint32, values []float32)
TEXT ·gatherBytesNEON(SB), NOSPLIT, $0-80
	MOVD   sum+0(FP), R0
	MOVD   table_base+8(FP), R1
	MOVD   $1, R2
	MOVD   offsets_base+32(FP), R3
	MOVD   offsets_len+40(FP), R4
	MOVD   values_base+56(FP), R5
	CLEAR
	EACH(loop, test, BYTES32)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1   [V4.S4, V5.S4, V6.S4, V7.S4], (R0)
	RET

// func prefetch(base unsafe.Pointer, size int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVD base+0(FP), R0
	MOVD size+8(FP), R1
	ADD  R0, R1
	AND  $-64, R0
	B    test

loop:
	PRFM (R0), PLDL2KEEP
	ADD  $64, R0

test:
	CMP R1, R0
	BLO loop
	RET

#define START PRFM (R9), PLDL2KEEP

// func prefetchEach(base unsafe.Pointer, size int, ids []uint32)
TEXT ·prefetchEach(SB), NOSPLIT, $0-40
	MOVD base+0(FP), R1
	MOVD size+8(FP), R2
	MOVD ids_base+16(FP), R3
	MOVD ids_len+24(FP), R4
	EACH(loop, test, START)
	RET
