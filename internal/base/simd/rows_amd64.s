//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Registers: DI the sum or step, SI the matrix, DX the bytes in a row, R8 the
// ids, R9 the values, R10 the scales, R11 the bytes between them, CX the count,
// BX the position, AX a row. R12 and R13 are scratch.

#define EACH(loop, test, body) \
	XORQ BX, BX; \
	JMP  test; \
loop: \
	MOVL (R8)(BX*4), AX; \
	body; \
	INCQ BX; \
test: \
	CMPQ BX, CX; \
	JLT  loop

#define FINISH \
	VZEROUPPER; \
	RET

// Requests are for the second-level cache, which can wait for several times as many
// lines as the first.
#define START \
	IMULQ DX, AX; \
	PREFETCHT1 (SI)(AX*1)

#define ARGUMENTS \
	MOVQ row+0(FP), DI; \
	MOVQ m+8(FP), AX; \
	MOVQ ids_base+16(FP), R8; \
	MOVQ ids_len+24(FP), CX; \
	MOVQ values_base+40(FP), R9; \
	MATRIX

#define MATRIX \
	MOVQ Matrix_Weights(AX), SI; \
	MOVQ Matrix_Width(AX), DX; \
	MOVQ Matrix_Scales(AX), R10; \
	MOVQ Matrix_Stride(AX), R11; \
	SHLQ $2, DX; \
	SHLQ $2, R11

#define GATHER_ROW(V) \
	VBROADCASTSS (R9)(BX*4), V; \
	IMULQ DX, AX

#define GATHER(at, V, T, S) \
	VMULPS at(SI)(AX*1), V, T; \
	VADDPS T, S, S

#define GATHER1 \
	GATHER_ROW(X4); \
	VMULSS (SI)(AX*1), X4, X5; \
	VADDSS X5, X0, X0

#define GATHER8 GATHER_ROW(Y4); GATHER(0, Y4, Y5, Y0)
#define GATHER16 GATHER8; GATHER(32, Y4, Y5, Y1)
#define GATHER24 GATHER16; GATHER(64, Y4, Y5, Y2)
#define GATHER32 GATHER24; GATHER(96, Y4, Y5, Y3)
#define GATHER16Z GATHER_ROW(Z4); GATHER(0, Z4, Z5, Z0)
#define GATHER32Z GATHER16Z; GATHER(64, Z4, Z5, Z1)

#define SCATTER_ROW(V) \
	VMOVSS (R9)(BX*4), X4; \
	MOVQ   AX, R12; \
	IMULQ  R11, R12; \
	VMULSS (R10)(R12*1), X4, X4; \
	VBROADCASTSS X4, V; \
	IMULQ DX, AX

#define SCATTER(at, V, T, S) \
	VMULPS S, V, T; \
	VADDPS at(SI)(AX*1), T, T; \
	VMOVUPS T, at(SI)(AX*1)

#define SCATTER1 \
	SCATTER_ROW(X4); \
	VMULSS X0, X4, X5; \
	VADDSS (SI)(AX*1), X5, X5; \
	VMOVSS X5, (SI)(AX*1)

#define SCATTER8 SCATTER_ROW(Y4); SCATTER(0, Y4, Y5, Y0)
#define SCATTER16 SCATTER8; SCATTER(32, Y4, Y5, Y1)
#define SCATTER24 SCATTER16; SCATTER(64, Y4, Y5, Y2)
#define SCATTER32 SCATTER24; SCATTER(96, Y4, Y5, Y3)
#define SCATTER16Z SCATTER_ROW(Z4); SCATTER(0, Z4, Z5, Z0)
#define SCATTER32Z SCATTER16Z; SCATTER(64, Z4, Z5, Z1)

// func gatherAVX2(row *Row, m *Matrix, ids []uint32, values []float32)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-64
	ARGUMENTS
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	CMPQ   DX, $32
	JLT    width1
	CMPQ   DX, $64
	JLT    width8
	JEQ    width16
	CMPQ   DX, $96
	JEQ    width24
	EACH(loop32, test32, GATHER32)
	VMOVUPS Y3, 96(DI)

store24:
	VMOVUPS Y2, 64(DI)

store16:
	VMOVUPS Y1, 32(DI)

store8:
	VMOVUPS Y0, (DI)
	FINISH

width24:
	EACH(loop24, test24, GATHER24)
	JMP store24

width16:
	EACH(loop16, test16, GATHER16)
	JMP store16

width8:
	EACH(loop8, test8, GATHER8)
	JMP store8

width1:
	EACH(loop1, test1, GATHER1)
	VMOVSS X0, (DI)
	FINISH

// func gatherAVX512(row *Row, m *Matrix, ids []uint32, values []float32)
TEXT ·gatherAVX512(SB), NOSPLIT, $0-64
	ARGUMENTS
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	CMPQ   DX, $64
	JEQ    width16
	EACH(loop32, test32, GATHER32Z)
	VMOVUPS Z1, 64(DI)

store16:
	VMOVUPS Z0, (DI)
	FINISH

width16:
	EACH(loop16, test16, GATHER16Z)
	JMP store16

// func scatterAVX2(row *Row, m *Matrix, ids []uint32, values []float32)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-64
	ARGUMENTS
	VMOVUPS (DI), Y0
	VMOVUPS 32(DI), Y1
	VMOVUPS 64(DI), Y2
	VMOVUPS 96(DI), Y3
	CMPQ    DX, $32
	JLT     width1
	CMPQ    DX, $64
	JLT     width8
	JEQ     width16
	CMPQ    DX, $96
	JEQ     width24
	EACH(loop32, test32, SCATTER32)
	FINISH

width24:
	EACH(loop24, test24, SCATTER24)
	FINISH

width16:
	EACH(loop16, test16, SCATTER16)
	FINISH

width8:
	EACH(loop8, test8, SCATTER8)
	FINISH

width1:
	EACH(loop1, test1, SCATTER1)
	FINISH

// func scatterAVX512(row *Row, m *Matrix, ids []uint32, values []float32)
TEXT ·scatterAVX512(SB), NOSPLIT, $0-64
	ARGUMENTS
	VMOVUPS (DI), Z0
	VMOVUPS 64(DI), Z1
	CMPQ    DX, $64
	JEQ     width16
	EACH(loop32, test32, SCATTER32Z)
	FINISH

width16:
	EACH(loop16, test16, SCATTER16Z)
	FINISH

#define BYTES(at, S) \
	VPMOVSXBD at(SI)(AX*1), Y5; \
	VCVTDQ2PS Y5, Y5; \
	VMULPS Y4, Y5, Y5; \
	VADDPS Y5, S, S

#define BYTES32 \
	VBROADCASTSS (R9)(BX*4), Y4; \
	BYTES(0, Y0); \
	BYTES(8, Y1); \
	BYTES(16, Y2); \
	BYTES(24, Y3)

// func gatherBytesAVX2(sum *Row, table []byte, offsets []uint32, values []float32)
TEXT ·gatherBytesAVX2(SB), NOSPLIT, $0-80
	MOVQ   sum+0(FP), DI
	MOVQ   table_base+8(FP), SI
	MOVQ   offsets_base+32(FP), R8
	MOVQ   offsets_len+40(FP), CX
	MOVQ   values_base+56(FP), R9
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	EACH(loop, test, BYTES32)
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	FINISH

// func prefetch(base unsafe.Pointer, size int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ base+0(FP), SI
	MOVQ size+8(FP), CX
	ADDQ SI, CX
	ANDQ $-64, SI
	JMP  test

loop:
	PREFETCHT1 (SI)
	ADDQ       $64, SI

test:
	CMPQ SI, CX
	JCS  loop
	RET

// func prefetchEach(base unsafe.Pointer, size int, ids []uint32)
TEXT ·prefetchEach(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), SI
	MOVQ size+8(FP), DX
	MOVQ ids_base+16(FP), R8
	MOVQ ids_len+24(FP), CX
	EACH(loop, test, START)
	RET

#define REQUEST \
	MOVQ  AX, R12; \
	IMULQ DX, AX; \
	IMULQ R11, R12; \
	PREFETCHT1 (SI)(AX*1); \
	PREFETCHT1 (R13)(AX*1); \
	PREFETCHT1 (R10)(R12*1)

// A scale that lies in its row stands for the row's end.
#define REQUEST_INLAID \
	START; \
	PREFETCHT1 (R10)(AX*1)

// func prefetchRows(m *Matrix, ids []uint32)
TEXT ·prefetchRows(SB), NOSPLIT, $0-32
	MOVQ m+0(FP), AX
	MOVQ ids_base+8(FP), R8
	MOVQ ids_len+16(FP), CX
	MATRIX
	CMPQ DX, R11
	JEQ  inlaid
	LEAQ -1(SI)(DX*1), R13
	EACH(loop, test, REQUEST)
	RET

inlaid:
	EACH(loopInlaid, testInlaid, REQUEST_INLAID)
	RET
