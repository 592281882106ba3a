enum { PAWN = 1, KNIGHT, BISHOP, ROOK, QUEEN, KING };

/* White's pieces are positive. Square 0 is a1, and `side` is 1 or -1. A bit of `rights` is a rook's corner. */
typedef struct {
    signed char pieces[128];
    int side, rights, passant, quiet_plies;
} Position;

extern const int steps[KING + 1][8];

void init_evaluation(void);
int evaluate(const Position *p); /* for the side to move */
