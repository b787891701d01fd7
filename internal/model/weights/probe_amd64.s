//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A hash leads to a pilot, that to a slot, and that to a row, and each is likely to
// miss the cache. So the loop asks for the pilot of a hash far ahead and for the slot
// of a nearer one, and finishes one whose slot has arrived. Slots and rows go to the
// second-level cache, which can wait for more lines than the first.
#define PILOT_AHEAD 96
#define SLOT_AHEAD  64

// Registers: DI the probe, SI the hashes, R8 their number, BX the position, R9 the
// pilots, R10 the table, R11 the slots, R12 the number found, R13 the matches.

// ASK_PILOT and ASK_SLOT are perfecthash.Index.Slot for the hash at position CX.
#define BUCKET \
	MOVQ (SI)(CX*8), AX; \
	MULQ pilots_len+16(FP)

#define ASK_PILOT \
	BUCKET; \
	PREFETCHT0 (R9)(DX*2)

#define ASK_SLOT \
	BUCKET; \
	MOVWLZX    (R9)(DX*2), DX; \
	MOVQ       $0x9e3779b97f4a7c15, AX; \
	IMULQ      AX, DX; \
	XORQ       (SI)(CX*8), DX; \
	MOVQ       $0xbf58476d1ce4e5b9, AX; \
	IMULQ      DX, AX; \
	MULQ       table_len+40(FP); \
	MOVL       DX, (R11)(CX*4); \
	PREFETCHT1 (R10)(DX*8)

#define FIRST(ahead, loop, ask) \
	MOVQ    $ahead, BX; \
	CMPQ    BX, R8; \
	CMOVQGT R8, BX; \
	XORQ    CX, CX; \
loop: \
	ask; \
	INCQ    CX; \
	CMPQ    CX, BX; \
	JLT     loop

// func runPipelined(p *probe, pilots []uint16, table []uint64, rows []byte, reach int) int
TEXT ·runPipelined(SB), NOSPLIT, $0-96
	MOVQ  p+0(FP), DI
	MOVQ  probe_hashes(DI), SI
	MOVQ  (probe_hashes+8)(DI), R8
	MOVQ  pilots_base+8(FP), R9
	MOVQ  table_base+32(FP), R10
	MOVQ  probe_slots(DI), R11
	XORQ  R12, R12
	XORQ  R13, R13
	TESTQ R8, R8
	JEQ   done
	FIRST(PILOT_AHEAD, firstPilots, ASK_PILOT)
	FIRST(SLOT_AHEAD, firstSlots, ASK_SLOT)
	XORQ  BX, BX

loop:
	LEAQ SLOT_AHEAD(BX), CX
	CMPQ CX, R8
	JGE  finish
	ASK_SLOT
	LEAQ PILOT_AHEAD(BX), CX
	CMPQ CX, R8
	JGE  finish
	ASK_PILOT

finish:
	MOVL  (R11)(BX*4), CX
	MOVL  4(R10)(CX*8), DX
	XORL  AX, AX
	CMPL  DX, (SI)(BX*8)
	SETEQ AX
	ADDQ  AX, R13
	MOVL  (R10)(CX*8), R14    // the payload
	SHLQ  CX, AX              // the slot's bit, if it matches
	SHRL  $6, CX
	MOVQ  probe_marks(DI), R15
	LEAQ  (R15)(CX*8), R15
	MOVQ  (R15), DX
	MOVQ  probe_marking(DI), CX
	ANDQ  AX, CX
	ORQ   DX, CX
	MOVQ  CX, (R15)
	NOTQ  DX
	ANDQ  DX, AX
	NEGQ  AX
	SBBQ  AX, AX              // all ones if it is found

	MOVQ    probe_found(DI), DX
	MOVL    BX, (DX)(R12*4)
	MOVQ    probe_payloads(DI), DX
	MOVL    R14, (DX)(R12*4)
	SUBQ    AX, R12
	ANDQ    AX, R14
	CMPQ    R14, rows_len+64(FP)
	JCC     next
	ADDQ       rows_base+56(FP), R14
	PREFETCHT1 (R14)
	ADDQ       reach+80(FP), R14
	PREFETCHT1 (R14)

next:
	INCQ BX
	CMPQ BX, R8
	JLT  loop

done:
	MOVQ R13, probe_matches(DI)
	MOVQ R12, ret+88(FP)
	RET
