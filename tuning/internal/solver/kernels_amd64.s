//go:build !purego

#include "textflag.h"

// LOOKUP loads the table entry of the code at off(SI), and leaves its offset in reg.
#define LOOKUP(off, reg, to) \
	MOVWLZX off(SI), reg; \
	SHLL    $4, reg;      \
	MOVUPD  (DX)(reg*1), to

// func gather(codes, lengths []uint16, values *table, sums []Vec)
TEXT ·gather(SB), NOSPLIT, $0-80
	MOVQ codes_base+0(FP), SI
	MOVQ lengths_base+24(FP), BX
	MOVQ lengths_len+32(FP), CX
	MOVQ values+48(FP), DX
	MOVQ sums_base+56(FP), DI
	JMP  more

row:
	MOVWLZX (BX), R8
	XORPD   X0, X0
	TESTL   R8, R8
	JZ      store

four:
	LOOKUP(0, AX, X1)
	LOOKUP(2, R9, X2)
	LOOKUP(4, R10, X3)
	LOOKUP(6, R11, X4)
	ADDPD X2, X1
	ADDPD X4, X3
	ADDPD X3, X1
	ADDPD X1, X0
	ADDQ  $8, SI
	SUBL  $4, R8
	JG    four

store:
	MOVUPD X0, (DI)
	ADDQ   $16, DI
	ADDQ   $2, BX

more:
	DECQ CX
	JGE  row
	RET

// BUMP adds X0 to the table entry of the code at off(SI).
#define BUMP(off) \
	LOOKUP(off, AX, X1); \
	ADDPD  X0, X1;       \
	MOVUPD X1, (DX)(AX*1)

// func scatter(codes, lengths []uint16, totals *table, slopes []Vec, factors []float64)
TEXT ·scatter(SB), NOSPLIT, $0-104
	MOVQ codes_base+0(FP), SI
	MOVQ lengths_base+24(FP), BX
	MOVQ lengths_len+32(FP), CX
	MOVQ totals+48(FP), DX
	MOVQ gradients_base+56(FP), DI
	MOVQ factors_base+80(FP), R9
	JMP  more

row:
	MOVWLZX  (BX), R8
	TESTL    R8, R8
	JZ       next
	MOVUPD   (DI), X0
	MOVSD    (R9), X1
	UNPCKLPD X1, X1
	MULPD    X1, X0

four:
	BUMP(0)
	BUMP(2)
	BUMP(4)
	BUMP(6)
	ADDQ $8, SI
	SUBL $4, R8
	JG   four

next:
	ADDQ $16, DI
	ADDQ $8, R9
	ADDQ $2, BX

more:
	DECQ CX
	JGE  row
	RET

// func outer(cells [][2]Vec, by [2]float32, partials []partial)
TEXT ·outer(SB), NOSPLIT, $0-56
	MOVQ     cells_base+0(FP), DI
	MOVSS    by_0+24(FP), X0
	MOVSS    by_1+28(FP), X1
	CVTSS2SD X0, X0
	CVTSS2SD X1, X1
	UNPCKLPD X0, X0
	UNPCKLPD X1, X1
	MOVQ     partials_base+32(FP), SI
	MOVQ     partials_len+40(FP), CX
	JMP      more

partial:
	MOVL     (SI), AX
	SHLQ     $5, AX
	CVTPS2PD 4(SI), X2
	MOVAPD   X2, X3
	MULPD    X0, X2
	MULPD    X1, X3
	MOVUPD   (DI)(AX*1), X4
	MOVUPD   16(DI)(AX*1), X5
	ADDPD    X2, X4
	ADDPD    X3, X5
	MOVUPD   X4, (DI)(AX*1)
	MOVUPD   X5, 16(DI)(AX*1)
	ADDQ     $12, SI

more:
	DECQ CX
	JGE  partial
	RET

// MULTIPLY adds four numbers of a row of a, times Y12 to Y14, to three sums.
#define MULTIPLY(from, s0, s1, s2) \
	VMOVUPD     from, Y15;    \
	VFMADD231PD Y12, Y15, s0; \
	VFMADD231PD Y13, Y15, s1; \
	VFMADD231PD Y14, Y15, s2

// SUBTRACT takes the total of each of three sums from the row of c at DI, and moves down.
#define SUBTRACT(s0, s1, s2) \
	VHADDPD      s1, s0, Y12;    \
	VHADDPD      s2, s2, Y13;    \
	VEXTRACTF128 $1, Y12, X14;   \
	VADDPD       X14, X12, X12;  \
	VEXTRACTF128 $1, Y13, X14;   \
	VADDPD       X14, X13, X13;  \
	VMOVUPD      (DI), X14;      \
	VSUBPD       X12, X14, X14;  \
	VMOVUPD      X14, (DI);      \
	VMOVSD       16(DI), X14;    \
	VSUBSD       X13, X14, X14;  \
	VMOVSD       X14, 16(DI);    \
	ADDQ         DX, DI

// func subtractTile(c, a, b *float64, stride, length int)
TEXT ·subtractTile(SB), NOSPLIT, $0-40
	MOVQ c+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ stride+24(FP), DX
	MOVQ length+32(FP), CX
	SHLQ $3, DX
	LEAQ (DX)(DX*2), R8
	VZEROALL

four:
	VMOVUPD (BX), Y12
	VMOVUPD (BX)(DX*1), Y13
	VMOVUPD (BX)(DX*2), Y14
	MULTIPLY((SI), Y0, Y1, Y2)
	MULTIPLY((SI)(DX*1), Y3, Y4, Y5)
	MULTIPLY((SI)(DX*2), Y6, Y7, Y8)
	MULTIPLY((SI)(R8*1), Y9, Y10, Y11)
	ADDQ    $32, SI
	ADDQ    $32, BX
	SUBQ    $4, CX
	JG      four

	SUBTRACT(Y0, Y1, Y2)
	SUBTRACT(Y3, Y4, Y5)
	SUBTRACT(Y6, Y7, Y8)
	SUBTRACT(Y9, Y10, Y11)
	VZEROUPPER
	RET
