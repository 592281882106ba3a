/* Poor guesses, for Farsight to improve. They are written in all the ways that engines write
   theirs, among numbers that are no weights and must stay as they are. */
#include <stdlib.h>

#include "small.h"
#include "tables.h"

#define FULL_PHASE 24
#define BISHOP_PAIR 10
#define TRAPPED_ROOK 40 /* never used */

typedef struct {
    int mg, eg;
} Score;
#define S(mg, eg) ((Score){mg, eg})

static const struct {
    int doubled, isolated;
} pawn_penalty = {.doubled = 30, .isolated = 2};

/* By rank, once for White and once for Black. */
static const int passed_bonus[2][8] = {
    { 0,  5,  5, 10, 10, 15, 20,  0},
    { 0, 20, 15, 10, 10,  5,  5,  0},
};

static const double shelter_worth = 1.5;
static const int phase_of[KING + 1] = {0, 0, 1, 1, 2, 4, 0};
static Score mobility[KING + 1];
static int king_danger[16];

void init_evaluation(void) {
    mobility[BISHOP] = S(1, 1);
    mobility[ROOK] = S(1, 1);
    for (int attacks = 0; attacks < 16; attacks++) king_danger[attacks] = 2 * attacks;
}

static int distance(int a, int b) {
    int files = abs((a & 7) - (b & 7)), ranks = abs((a >> 4) - (b >> 4));
    return files > ranks ? files : ranks;
}

/* Counts a side's pawns on a file, from a square onwards. */
static int pawns_from(const Position *p, int square, int step, int side) {
    int count = 0;
    for (; !(square & 0x88); square += step) count += p->pieces[square] == side * PAWN;
    return count;
}

static Score pawn_score(const Position *p, int square, int side) {
    int ahead = 16 * side, file = square & 7, stoppers = 0;
    Score score = {0, 0};
    for (int s = square + ahead - 1; s <= square + ahead + 1; s++) stoppers += pawns_from(p, s, ahead, -side);
    if (!stoppers) score.eg += passed_bonus[side < 0][square >> 4];
    if (pawns_from(p, square + ahead, ahead, side)) score.eg -= pawn_penalty.doubled;
    if (!pawns_from(p, file - 1, 16, side) && !pawns_from(p, file + 1, 16, side)) score.mg -= pawn_penalty.isolated;
    return score;
}

static Score side_score(const Position *p, int side, int king, int enemy_king) {
    int bishops = 0, attacks = 0, shelter = 0;
    Score sum = {0, 0};
    for (int s = 0; s < 128; s = (s + 9) & ~8) {
        int kind = p->pieces[s] * side, file = s & 7, rank = s >> 4, moves = 0;
        if (kind <= 0) continue;
        int cell = 4 * (side > 0 ? 7 - rank : rank) + (file < 4 ? file : 7 - file);
        for (int i = 0; (kind == BISHOP || kind == ROOK) && i < 4; i++)
            for (int to = s + steps[kind][i]; !(to & 0x88) && !p->pieces[to]; to += steps[kind][i]) moves++;
        Score own = kind == PAWN ? pawn_score(p, s, side) : (Score){mobility[kind].mg * moves, mobility[kind].eg * moves};
        sum.mg += value_mg[kind - 1] + table_mg[kind - 1][cell] + own.mg;
        sum.eg += value_eg[kind - 1] + table_eg[kind - 1][cell] + own.eg;
        if (kind == ROOK && !pawns_from(p, file, 16, side)) sum.mg += 3;
        bishops += kind == BISHOP;
        shelter += kind == PAWN && distance(s, king) == 1;
        attacks += kind != PAWN && kind != KING && distance(s, enemy_king) <= 3;
    }
    sum.mg += king_danger[attacks] + (int)(shelter_worth * shelter);
    if (bishops >= 2) sum.eg += BISHOP_PAIR;
    return sum;
}

int evaluate(const Position *p) {
    int phase = 0, kings[2] = {0, 0};
    for (int s = 0; s < 128; s = (s + 9) & ~8) {
        phase += phase_of[abs(p->pieces[s])];
        if (abs(p->pieces[s]) == KING) kings[p->pieces[s] < 0] = s;
    }
    if (phase > FULL_PHASE) phase = FULL_PHASE;
    Score white = side_score(p, 1, kings[0], kings[1]), black = side_score(p, -1, kings[1], kings[0]);
    return p->side * ((white.mg - black.mg) * phase + (white.eg - black.eg) * (FULL_PHASE - phase)) / FULL_PHASE;
}
