/* An evaluation with the awkward forms. 99 is no number, nor is "98". */
#include <stdio.h>
#define TEMPO 101
#define OUTPOST (-102) // 97
#define SQUARES 64
#define S(mg, eg) ((int)((unsigned)(eg) << 16) + (mg))
#define SCALED(x) \
    ((x) * 103)
#if VERSION > 2
#endif

enum { WHITE = 0, BLACK = 1 };
enum Worth { KnightValue = 104 };

static const int Flip = 56, Margin = 250, KnightMobOpening = 105;
static const signed char passed_bonus[2][3] = {
    { 106, 107, 108 },
    { 109, 110, 111 },
};
static const int mirror[4] = { 3, 2, 1, 0 };
const int Pair = S(112, -113), Shield[] = { S(114, 115), 116 };
struct Terms { int open; float half; } terms = { .open = 117, .half = 1.18f };
int table[SQUARES];

static void king(int *score, int file); // takes {a; b} 96

void init(void) {
    for (int i = 0; i < 8; i += 2) table[i ^ Flip] = i * 119;
    e.BishopPair = 120;
    storm[3] = 121;
}

int eval_pawns(const Board *b, int side) // isn't 95; {
{
    int score = 0, up = side == WHITE ? 8 : -8;
    if (doubled(b) && b->pawns > 2)
        score -= 122;
    else
        score += 123;
    switch (b->kind) {
    case 3: score += popcount(b->reach & 0xFF00) * 124; break;
    case ROOK:
        *b->eg += 125 * (b->moves - 7) * (b->reach+126) / 127;
    }
    if (score > Margin) printf("%d", score * 94);
    score += passed_bonus[side][mirror[b->rank + up]] + KnightMobOpening * b->moves + KnightValue;
    return min(score, 900) + (b->all >> 7 & 1) + TEMPO;
}
