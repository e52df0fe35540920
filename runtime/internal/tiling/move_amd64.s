//go:build !purego

#include "textflag.h"

// These use only SSE2, which every amd64 has: they wait for memory, not for instructions.

// func moveChunks(to, from, ahead unsafe.Pointer, pieces, size, toPitch, fromPitch int)
TEXT ·moveChunks(SB), NOSPLIT, $0-56
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ ahead+16(FP), R8
	MOVQ pieces+24(FP), CX
	MOVQ size+32(FP), DX
	MOVQ toPitch+40(FP), R9
	MOVQ fromPitch+48(FP), R10

piece:
	XORL AX, AX

chunk:
	PREFETCHT0 (R8)(AX*1)
	MOVUPS     (SI)(AX*1), X0
	MOVUPS     16(SI)(AX*1), X1
	MOVUPS     X0, (DI)(AX*1)
	MOVUPS     X1, 16(DI)(AX*1)
	ADDQ       $32, AX
	CMPQ       AX, DX
	JLT        chunk
	ADDQ       DX, R8
	ADDQ       R9, DI
	ADDQ       R10, SI
	DECQ       CX
	JNE        piece
	RET

#define FOUR_AND_FOUR_AHEAD \
	MOVQ (AX), R8    \
	MOVQ 8(AX), R9   \
	MOVQ 16(AX), R10 \
	MOVQ 24(AX), R11 \
	MOVQ 32(AX), R12 \
	MOVQ 40(AX), R13 \
	MOVQ 48(AX), SI  \
	MOVQ 56(AX), BX  \
	XORL AX, AX

#define LOAD_FOUR \
	PREFETCHT0 (R12)(AX*1)     \
	PREFETCHT0 (R13)(AX*1)     \
	PREFETCHT0 (SI)(AX*1)      \
	PREFETCHT0 (BX)(AX*1)      \
	MOVUPS     (R8)(AX*1), X0  \
	MOVUPS     (R9)(AX*1), X1  \
	MOVUPS     (R10)(AX*1), X2 \
	MOVUPS     (R11)(AX*1), X3 \
	MOVAPS     X0, X4          \
	MOVAPS     X2, X5

// func transpose32(to unsafe.Pointer, from *[8]unsafe.Pointer, bytes, pitch int)
TEXT ·transpose32(SB), NOSPLIT, $0-32
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), AX
	MOVQ bytes+16(FP), CX
	MOVQ pitch+24(FP), DX
	FOUR_AND_FOUR_AHEAD

square:
	LOAD_FOUR
	UNPCKLPS X1, X0
	UNPCKHPS X1, X4
	UNPCKLPS X3, X2
	UNPCKHPS X3, X5
	MOVAPS   X0, X1
	MOVAPS   X4, X3
	UNPCKLPD X2, X0
	UNPCKHPD X2, X1
	UNPCKLPD X5, X4
	UNPCKHPD X5, X3
	MOVUPS   X0, (DI)
	MOVUPS   X1, (DI)(DX*1)
	LEAQ     (DI)(DX*2), DI
	MOVUPS   X4, (DI)
	MOVUPS   X3, (DI)(DX*1)
	LEAQ     (DI)(DX*2), DI
	ADDQ     $16, AX
	CMPQ     AX, CX
	JLT      square
	RET

// func transpose64(to unsafe.Pointer, from *[8]unsafe.Pointer, bytes, pitch int)
TEXT ·transpose64(SB), NOSPLIT, $0-32
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), AX
	MOVQ bytes+16(FP), CX
	MOVQ pitch+24(FP), DX
	FOUR_AND_FOUR_AHEAD

square:
	LOAD_FOUR
	UNPCKLPD X1, X0
	UNPCKHPD X1, X4
	UNPCKLPD X3, X2
	UNPCKHPD X3, X5
	MOVUPS   X0, (DI)
	MOVUPS   X2, 16(DI)
	MOVUPS   X4, (DI)(DX*1)
	MOVUPS   X5, 16(DI)(DX*1)
	LEAQ     (DI)(DX*2), DI
	ADDQ     $16, AX
	CMPQ     AX, CX
	JLT      square
	RET
