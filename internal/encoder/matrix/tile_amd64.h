// The kernels share one body, TILE. Each defines SIZE, the bytes in a vector,
// and the vectors V0 to V15.
//
// V0 to V11 are the sums, two for each row. V12 and V13 hold a pair from each
// of b's columns, and V14 a pair from one row of a, in every lane. V15 is scratch.
// SI and R8 point into rows 0 and 3 of a, DX is the bytes in a row, BX points
// into b, and CX is the depth that is left.

// MADD and VNNI are two ways to add the products of the pairs to a row's sums.
#define MADD(pair, left, right) \
	VPBROADCASTD pair, V14; \
	VPMADDWD     V12, V14, V15; \
	VPMADDWD     V13, V14, V14; \
	VPADDD       V15, left, left; \
	VPADDD       V14, right, right

#define VNNI(pair, left, right) \
	VPBROADCASTD pair, V14; \
	VPDPWSSD     V12, V14, left; \
	VPDPWSSD     V13, V14, right

#define PAIR(ROW, n) \
	VMOVUPS (2*n*SIZE)(BX), V12; \
	VMOVUPS (2*n*SIZE+SIZE)(BX), V13; \
	ROW((4*n)(SI), V0, V1); \
	ROW((4*n)(SI)(DX*1), V2, V3); \
	ROW((4*n)(SI)(DX*2), V4, V5); \
	ROW((4*n)(R8), V6, V7); \
	ROW((4*n)(R8)(DX*1), V8, V9); \
	ROW((4*n)(R8)(DX*2), V10, V11)

// For the results, SI points to a's scales, BX to b's, CX to the bias and DI to
// a row of out, which has DX bytes.
#define RESULT(sum, at) \
	VCVTDQ2PS sum, sum; \
	VMULPS    V14, sum, sum; \
	VMULPS    (at)(BX), sum, sum; \
	VADDPS    (at)(CX), sum, sum; \
	VMOVUPS   sum, (at)(DI)

#define STORE(row, left, right) \
	VBROADCASTSS (4*row)(SI), V14; \
	RESULT(left, 0); \
	RESULT(right, SIZE); \
	ADDQ DX, DI

// Writing the low 16 bytes of a vector clears the rest.
#define CLEAR(left, right) \
	VPXOR left, left, left; \
	VPXOR right, right, right

#define TILE(ROW) \
	MOVQ t+0(FP), AX; \
	MOVQ tile_a(AX), SI; \
	MOVQ tile_b(AX), BX; \
	MOVQ tile_depth(AX), CX; \
	LEAQ (CX)(CX*1), DX; \
	LEAQ (SI)(DX*2), R8; \
	ADDQ DX, R8; \
	CLEAR(X0, X1); CLEAR(X2, X3); CLEAR(X4, X5); \
	CLEAR(X6, X7); CLEAR(X8, X9); CLEAR(X10, X11); \
loop: \
	PAIR(ROW, 0); PAIR(ROW, 1); PAIR(ROW, 2); PAIR(ROW, 3); \
	ADDQ $16, SI; \
	ADDQ $16, R8; \
	ADDQ $(8*SIZE), BX; \
	SUBQ $8, CX; \
	JGT  loop; \
	MOVQ tile_aScales(AX), SI; \
	MOVQ tile_bScales(AX), BX; \
	MOVQ tile_bias(AX), CX; \
	MOVQ tile_out(AX), DI; \
	MOVQ tile_stride(AX), DX; \
	SHLQ $2, DX; \
	STORE(0, V0, V1); STORE(1, V2, V3); STORE(2, V4, V5); \
	STORE(3, V6, V7); STORE(4, V8, V9); STORE(5, V10, V11); \
	VZEROUPPER; \
	RET
