/* A small UCI engine to try `farsight improve` on: alpha-beta with quiescence on a 0x88 board.
   It knows every rule, obeys "go depth", "go movetime" and a clock, and has a poor evaluation, in eval.c. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "small.h"

enum { MATE = 30000, MAX_PLY = 64, MAX_MOVES = 256, MAX_GAME = 2048 };

typedef struct {
    int from, to, promotion, order;
} Move;

static const int corners[4] = {0x07, 0x00, 0x77, 0x70}; /* KQkq */
const int steps[KING + 1][8] = {
    [KNIGHT] = {14, 18, 31, 33, -14, -18, -31, -33},
    [BISHOP] = {15, 17, -15, -17},
    [ROOK] = {1, 16, -1, -16},
    [QUEEN] = {1, 15, 16, 17, -1, -15, -16, -17},
    [KING] = {1, 15, 16, 17, -1, -15, -16, -17},
};

static Position game[MAX_GAME + MAX_PLY + 1];
static Move best, killers[MAX_PLY];
static clock_t deadline;
static long nodes;
static int stopped;

static int attacked(const Position *p, int square, int by) {
    for (int s = square - 16 * by - 1; s <= square - 16 * by + 1; s += 2)
        if (!(s & 0x88) && p->pieces[s] == by * PAWN) return 1;
    for (int kind = KNIGHT; kind <= KING; kind++)
        for (int i = 0; i < 8 && steps[kind][i]; i++)
            for (int s = square + steps[kind][i]; !(s & 0x88); s += steps[kind][i]) {
                if (p->pieces[s] == by * kind) return 1;
                if (p->pieces[s] || kind == KNIGHT || kind == KING) break;
            }
    return 0;
}

static int in_check(const Position *p, int side) {
    const signed char *king = memchr(p->pieces, side * KING, sizeof p->pieces);
    return attacked(p, (int)(king - p->pieces), -side);
}

/* Lists the moves, some of which may leave the king in check. Captures get a positive order. */
static int generate(const Position *p, Move *moves) {
    int n = 0, side = p->side;
    for (int from = 0; from < 128; from = (from + 9) & ~8) {
        int kind = p->pieces[from] * side, ahead = from + 16 * side;
        for (int to = ahead - 1; kind == PAWN && to <= ahead + 1; to++) {
            if (to & 0x88 || (to == ahead ? p->pieces[to] != 0 : p->pieces[to] * side >= 0 && to != p->passant)) continue;
            int order = to == ahead ? 0 : 8 * abs(p->pieces[to]) + 7, promotes = (to + 16 * side) & 0x88;
            for (int new_kind = QUEEN; promotes && new_kind > PAWN; new_kind--)
                moves[n++] = (Move){from, to, new_kind, new_kind == QUEEN ? 64 + order : 0};
            if (!promotes) moves[n++] = (Move){from, to, 0, order};
            if (to == ahead && (from - 32 * side) & 0x88 && !p->pieces[to + 16 * side]) moves[n++] = (Move){from, to + 16 * side, 0, 0};
        }
        for (int i = 0; kind > PAWN && i < 8 && steps[kind][i]; i++)
            for (int to = from + steps[kind][i]; !(to & 0x88) && p->pieces[to] * side <= 0; to += steps[kind][i]) {
                moves[n++] = (Move){from, to, 0, p->pieces[to] ? 8 * abs(p->pieces[to]) + 8 - kind : 0};
                if (p->pieces[to] || kind == KNIGHT || kind == KING) break;
            }
        for (int i = 0; kind == KING && i < 4; i++) {
            int way = i % 2 ? -1 : 1, s = from + way;
            if (!(p->rights >> i & 1) || p->pieces[corners[i]] != side * ROOK) continue;
            while (!p->pieces[s]) s += way;
            if (s == corners[i] && !attacked(p, from, -side) && !attacked(p, from + way, -side)) moves[n++] = (Move){from, from + 2 * way, 0, 0};
        }
    }
    return n;
}

/* Writes the position after a move to p[1], and returns whether the move is legal. */
static int play(Position *p, Move m) {
    Position *next = p + 1;
    int side = p->side, kind = p->pieces[m.from] * side;
    *next = *p;
    next->pieces[m.from] = 0;
    next->pieces[m.to] = (signed char)(side * (m.promotion ? m.promotion : kind));
    if (kind == PAWN && m.to == p->passant) next->pieces[m.to - 16 * side] = 0;
    if (kind == KING && abs(m.to - m.from) == 2) {
        next->pieces[(m.from & 0x70) + (m.to > m.from ? 7 : 0)] = 0;
        next->pieces[(m.from + m.to) / 2] = (signed char)(side * ROOK);
    }
    for (int i = 0; i < 4; i++)
        if (next->pieces[corners[i]] != p->pieces[corners[i]] || (kind == KING && (i < 2) == (side > 0))) next->rights &= ~(1 << i);
    next->passant = kind == PAWN && abs(m.to - m.from) == 32 ? m.from + 16 * side : -1;
    next->quiet_plies = kind == PAWN || p->pieces[m.to] ? 0 : p->quiet_plies + 1;
    next->side = -side;
    return !in_check(next, side);
}

static int is_drawn(const Position *p) {
    for (int back = 4; back <= p->quiet_plies && back <= p - game; back += 2)
        if (!memcmp(p->pieces, p[-back].pieces, sizeof p->pieces)) return 1;
    return p->quiet_plies >= 100;
}

static int by_order(const void *a, const void *b) { return ((const Move *)b)->order - ((const Move *)a)->order; }

static int search(Position *p, int alpha, int beta, int depth, int ply) {
    if (++nodes % 256 == 0 && deadline && clock() > deadline) stopped = 1;
    if (stopped || (ply && is_drawn(p))) return 0;
    if (depth <= 0 || ply == MAX_PLY) {
        int standing = evaluate(p);
        if (standing >= beta || ply == MAX_PLY) return standing;
        if (standing > alpha) alpha = standing;
    }
    Move moves[MAX_MOVES];
    int n = generate(p, moves), kept = 0, legal = 0;
    for (int i = 0; i < n; i++) {
        if (depth > 0 && moves[i].from == killers[ply].from && moves[i].to == killers[ply].to) moves[i].order += ply ? 1 : 1000;
        if (depth > 0 || moves[i].order) moves[kept++] = moves[i];
    }
    qsort(moves, (size_t)kept, sizeof *moves, by_order);
    for (int i = 0; i < kept && alpha < beta; i++) {
        if (!play(p, moves[i])) continue;
        legal++;
        int score = -search(p + 1, -beta, -alpha, depth - 1, ply + 1);
        if (score > alpha && !stopped) alpha = score, killers[ply] = moves[i];
    }
    if (depth > 0 && !legal) return in_check(p, p->side) ? ply - MATE : 0;
    return alpha;
}

static const char *text_of(Move m) {
    static char text[6];
    sprintf(text, "%c%c%c%c%c", 'a' + (m.from & 7), '1' + (m.from >> 4), 'a' + (m.to & 7), '1' + (m.to >> 4), "\0pnbrq"[m.promotion]);
    return text;
}

static Position *read_position(const char *line) {
    const char *fen = strstr(line, "fen "), *letters = "kqrbnp PNBRQK";
    char placement[80] = "", side = 'w', rights[8] = "", passant[4] = "-";
    Position *p = memset(game, 0, sizeof *p);
    sscanf(fen ? fen + 4 : "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0", "%79s %c %7s %3s %d", placement, &side, rights, passant, &p->quiet_plies);
    for (int i = 0, s = 0x70; placement[i]; i++) {
        if (placement[i] == '/') s -= 24;
        else if (placement[i] <= '8') s += placement[i] - '0';
        else p->pieces[s++] = (signed char)(strchr(letters, placement[i]) - letters - KING);
    }
    for (int i = 0; i < 4; i++) p->rights |= (strchr(rights, "KQkq"[i]) != NULL) << i;
    p->side = side == 'w' ? 1 : -1;
    p->passant = passant[0] == '-' ? -1 : passant[0] - 'a' + 16 * (passant[1] - '1');
    for (const char *word = strstr(line, "moves"); word && (word = strchr(word, ' ')) && p < game + MAX_GAME; word++) {
        Move moves[MAX_MOVES];
        for (int i = generate(p, moves) - 1; i >= 0; i--)
            if (moves[i].from == word[1] - 'a' + 16 * (word[2] - '1') && !strncmp(word + 1, text_of(moves[i]), moves[i].promotion ? 5 : 4)) {
                play(p++, moves[i]);
                break;
            }
    }
    return p;
}

static long number_after(const char *line, const char *word) { return (line = strstr(line, word)) ? atol(line + strlen(word)) : 0; }

static void go(Position *p, const char *line) {
    long last = number_after(line, "depth"), nodes_wanted = number_after(line, "nodes");
    long ms = number_after(line, "movetime") + number_after(line, p->side > 0 ? "wtime" : "btime") / 20;
    clock_t began = clock();
    memset(killers, 0, sizeof killers);
    deadline = nodes = stopped = 0;
    for (int depth = 1; depth <= (last ? last : MAX_PLY / 2) && !(nodes_wanted && nodes >= nodes_wanted); depth++) {
        int score = search(p, -MATE, MATE, depth, 0);
        if (best = killers[0], stopped) break;
        printf("info depth %d score cp %d nodes %ld pv %s\n", depth, score, nodes, text_of(best));
        if (!last) deadline = began + (ms ? ms : 1) * (CLOCKS_PER_SEC / 1000);
    }
    printf("bestmove %s\n", text_of(best));
}

int main(void) {
    static char line[16384];
    Position *p = read_position("");
    init_evaluation();
    while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4)) {
        if (!strncmp(line, "isready", 7)) puts("readyok");
        else if (!strncmp(line, "position", 8)) p = read_position(line);
        else if (!strncmp(line, "go", 2)) go(p, line);
        else if (!strncmp(line, "uci", 3) && line[3] <= ' ') puts("id name Small\nuciok");
        fflush(stdout);
    }
}
