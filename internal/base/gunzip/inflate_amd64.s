//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Registers: DI the Reader; R8 the bits, and the low six bits of R9 their count;
// SI the input and R10 its limit; R11 the output, R12 its limit and R13 the
// start of what a match may refer to; AX the entry of the next code. BX, CX and
// DX are scratch.

// LOAD is Reader.load. Though it counts only 56 or more, all 64 bits are then true.
#define LOAD \
	SHLXQ R9, (SI), CX; \
	ORQ   CX, R8; \
	MOVL  R9, CX; \
	NOTL  CX; \
	SHRL  $3, CX; \
	ANDL  $7, CX; \
	ADDQ  CX, SI; \
	ORL   $56, R9

#define LOOK(table, width) \
	MOVL R8, AX; \
	ANDL $((1<<width)-1), AX; \
	MOVL table(DI)(AX*4), AX

// FOLLOW replaces a link with the entry in its subtable.
#define FOLLOW(table, width, size) \
	MOVL R8, CX; \
	SHRL $width, CX; \
	ANDL $((1<<(const_maxBits-width))-1), CX; \
	SHRL $16, AX; \
	ADDL CX, AX; \
	ANDL $(size-1), AX; \
	MOVL table(DI)(AX*4), AX

#define USE \
	SHRXQ AX, R8, R8; \
	SUBL  AX, R9

#define LITERAL \
	USE; \
	SHRL $16, AX; \
	MOVB AX, (R11); \
	INCQ R11; \
	LOOK(Reader_literals, const_literalBits)

// VALUE is entry.valueWithExtra.
#define VALUE(dst) \
	BZHIQ AX, R8, dst; \
	RORXL $8, AX, CX; \
	SHRXQ CX, dst, dst; \
	USE; \
	SHRL  $16, AX; \
	ADDQ  AX, dst

#define COPY(offset) \
	MOVOU offset(DX), X0; \
	MOVOU X0, offset(R11)

// func inflateBMI2(z *Reader, limit uint) (valid bool)
//
// Each code is looked up before the bits are topped up and before a match is
// copied, so that neither delays it: a match leaves at least 16 true bits.
TEXT ·inflateBMI2(SB), NOSPLIT, $0-17
	MOVQ z+0(FP), DI
	MOVQ Reader_bits(DI), R8
	MOVQ Reader_count(DI), R9
	LEAQ Reader_in(DI), SI
	MOVQ limit+8(FP), R10
	ADDQ SI, R10
	ADDQ Reader_pos(DI), SI
	LEAQ Reader_out(DI), R11
	LEAQ const_outputLimit(R11), R12
	MOVQ Reader_start(DI), R13
	ADDQ R11, R13
	ADDQ Reader_written(DI), R11
	MOVB $1, valid+16(FP)
	CMPQ SI, R10
	JAE  done
	LOAD
	LOOK(Reader_literals, const_literalBits)

next:
	CMPQ  SI, R10
	JAE   done
	CMPQ  R11, R12
	JAE   done
	TESTL $const_isLiteral, AX
	JZ    length
	LITERAL
	TESTL $const_isLiteral, AX
	JZ    afterLiterals
	LITERAL
	TESTL $const_isLiteral, AX
	JZ    afterLiterals

lastLiteral:
	LITERAL
	LOAD
	JMP next

afterLiterals:
	LOAD

length:
	TESTL $const_isRare, AX
	JNZ   rareLength

knownLength:
	VALUE(BX)
	LOOK(Reader_distances, const_distanceBits)
	TESTL $const_isRare, AX
	JNZ   rareDistance

knownDistance:
	VALUE(DX)
	LOOK(Reader_literals, const_literalBits)
	LOAD

	// DX becomes the match's source, CX its distance, and BX its end.
	MOVQ DX, CX
	NEGQ DX
	ADDQ R11, DX
	CMPQ DX, R13
	JLT  corrupt
	ADDQ R11, BX
	CMPQ CX, $16
	JB   near

copy:
	COPY(0)
	COPY(16)
	ADDQ $32, DX
	ADDQ $32, R11
	CMPQ R11, BX
	JB   copy
	MOVQ BX, R11
	JMP  next

	// Where the match overlaps itself, each copy doubles what there is to copy.
near:
	COPY(0)
	ADDQ CX, R11
	ADDQ CX, CX
	CMPQ CX, $16
	JB   near
	JMP  copy

rareLength:
	TESTL $const_isLink, AX
	JZ    done
	FOLLOW(Reader_literals, const_literalBits, const_literalTable)
	TESTL $const_isLiteral, AX
	JNZ   lastLiteral
	TESTL $const_isRare, AX
	JZ    knownLength
	JMP   done

rareDistance:
	TESTL $const_isLink, AX
	JZ    corrupt
	FOLLOW(Reader_distances, const_distanceBits, const_distanceTable)
	TESTL $const_isRare, AX
	JZ    knownDistance

corrupt:
	MOVB $0, valid+16(FP)

done:
	ANDL $63, R9
	MOVQ R8, Reader_bits(DI)
	MOVQ R9, Reader_count(DI)
	SUBQ DI, SI
	SUBQ $Reader_in, SI
	MOVQ SI, Reader_pos(DI)
	SUBQ DI, R11
	SUBQ $Reader_out, R11
	MOVQ R11, Reader_written(DI)
	RET
