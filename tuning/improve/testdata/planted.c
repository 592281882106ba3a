/* An evaluation for examples/small-engine with wrong weights, and with structure that syntax cannot tell from them. */
#include <stdlib.h>

#include "small.h"

#define S(mg, eg) ((mg) * phase + (eg) * (24 - phase))
#define BISHOP_PAIR 5
#define FORGOTTEN 17
#define TEMPO 8
#define WHITE_TEMPO 8
#define BLACK_TEMPO 8

static const int value[7] = {0, 100, 300, 300, 500, 900, 0};
static const int white_seventh = 10, black_seventh = 10;
static const int white_castling = 12;
static const double centre_pawn = 4.5;

static const int knight_squares[64] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
};

#define WORD_BITS 32
#define far_rank 4
#define ring_width 13
#define checksum 77

static int beyond(int a, int b) { return (a - b + 64) / 64; }
static int scatter(int a) { return a * 7 % 11; }
static void insist(int a) {
    if (a) abort();
}

void init_evaluation(void) {
    char room[WORD_BITS * 2 == sizeof(long long) * 8 ? 1 : -1];
    (void)room;
    insist(scatter(checksum));
}

int evaluate(const Position *p) {
    int score = 0, tapered = 0, phase = 0, bishops[2] = {0, 0};
    for (int s = 0; s < 128; s = (s + 9) & ~8) phase += "\0\0\1\1\2\4\0"[abs(p->pieces[s])];
    if (phase > 24) phase = 24;
    for (int s = 0; s < 128; s = (s + 9) & ~8) {
        int side = p->pieces[s] > 0 ? 1 : -1, kind = abs(p->pieces[s]), file = s & 7, rank = side > 0 ? s >> 4 : 7 - (s >> 4);
        score += side * value[kind];
        bishops[side < 0] += kind == BISHOP;
        if (kind == KNIGHT) score += side * knight_squares[8 * (7 - rank) + file];
        if (kind == PAWN) tapered += side * rank * S(8, 2);
        if (kind == PAWN && (file == 3 || file == 4)) score += side * (int)centre_pawn;
        if (kind == ROOK && rank == 6) score += side > 0 ? white_seventh : -black_seventh;
        if (kind == QUEEN) score += side * (beyond(rank, far_rank) << 4);
        if (kind == KING) score += side * scatter(file + ring_width);
    }
    score += BISHOP_PAIR * ((bishops[0] > 1) - (bishops[1] > 1)) + white_castling * (p->rights & 1);
    return p->side * (score + tapered / 24) + TEMPO + (p->side > 0 ? WHITE_TEMPO : BLACK_TEMPO);
}
