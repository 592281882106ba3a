"""A UCI engine with wrong weights, among numbers that are none. It never castles or takes en passant itself."""

import sys
from collections.abc import Iterator

VALUE = {"p": 100, "n": 300, "b": 300, "r": 500, "q": 900, "k": 0}
BISHOP_PAIR = 90
PAWN_STEP = 1.5
FAR_RANK = 4
ROW = 16

MATE = 30000
STRAIGHT = (1, -1, ROW, -ROW)
DIAGONAL = (ROW + 1, ROW - 1, 1 - ROW, -1 - ROW)
JUMPS = (14, 18, 31, 33, -14, -18, -31, -33)
STEPS = {"n": JUMPS, "b": DIAGONAL, "r": STRAIGHT, "q": STRAIGHT + DIAGONAL, "k": STRAIGHT + DIAGONAL}

Board = dict[int, str]
Move = tuple[int, int, str]


def beyond(a: int, b: int) -> int:
    return (a - b + 64) >> 6


def evaluate(board: Board, white: bool) -> int:
    score = 0.0
    for square, piece in board.items():
        kind, rank = piece.lower(), (square if piece.isupper() else square ^ 0x70) >> 4
        worth: float = VALUE[kind]
        if kind == "p":
            worth += PAWN_STEP * rank
        if kind == "q":
            worth += beyond(rank, FAR_RANK) << 4
        score += worth if piece.isupper() else -worth
    pieces = list(board.values())
    score += BISHOP_PAIR * ((pieces.count("B") > 1) - (pieces.count("b") > 1))
    return round(score if white else -score)


def moves(board: Board, white: bool) -> Iterator[Move]:
    for origin, piece in board.items():
        kind = piece.lower()
        if piece.isupper() != white:
            continue
        if kind == "p":
            ahead = origin + (ROW if white else -ROW)
            promotion = "q" if ahead >> 4 in (0, 7) else ""
            for to in (ahead - 1, ahead, ahead + 1):
                if to not in board if to == ahead else to in board and board[to].isupper() != white:
                    yield origin, to, promotion
            continue
        for step in STEPS[kind]:
            to = origin + step
            while not to & 0x88 and (to not in board or board[to].isupper() != white):
                yield origin, to, ""
                if to in board or kind in "nk":
                    break
                to += step


def play(board: Board, move: Move) -> Board:
    origin, to, promotion = move
    after = dict(board)
    piece = after.pop(origin)
    after[to] = (promotion.upper() if piece.isupper() else promotion) or piece
    return after


def search(board: Board, white: bool, depth: int) -> tuple[int, Move | None]:
    if depth == 0:
        return evaluate(board, white), None
    scored = [(-search(play(board, move), not white, depth - 1)[0], move) for move in moves(board, white)]
    for score, move in sorted(scored, reverse=True):
        after = play(board, move)
        if not any(after.get(to, "") in ("k", "K") for _, to, _ in moves(after, not white)):
            return score, move
    return -MATE, None


def read_position(words: list[str]) -> tuple[Board, bool]:
    placement, mover = words[2:4] if words[1] == "fen" else ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "w")
    board: Board = {}
    for rank, row in enumerate(reversed(placement.split("/"))):
        letters = "".join("." * int(letter) if letter.isdigit() else letter for letter in row)
        board.update({rank << 4 | file: letter for file, letter in enumerate(letters) if letter != "."})
    played = words[words.index("moves") + 1 :] if "moves" in words else []
    for text in played:
        origin, to = ("12345678".index(name[1]) << 4 | "abcdefgh".index(name[0]) for name in (text[:2], text[2:4]))
        if board[origin] in "kK" and abs(to - origin) == 2:
            board[(origin + to) >> 1] = board.pop(origin & 0x70 | (7 if to > origin else 0))
        if board[origin] in "pP" and to not in board:
            board.pop(origin & 0x70 | to & 7 if (to ^ origin) & 7 else to, None)
        board = play(board, (origin, to, text[4:]))
    return board, (mover == "w") != bool(len(played) & 1)


def main() -> None:
    board, white = read_position(["position", "startpos"])
    for line in sys.stdin:
        words = line.split()
        if words == ["quit"]:
            return
        if words == ["uci"]:
            print("uciok")
        elif words == ["isready"]:
            print("readyok")
        elif words[:1] == ["position"]:
            board, white = read_position(words)
        elif words[:1] == ["go"]:
            depth = min(int(words[words.index("depth") + 1]), 2) if "depth" in words else 1
            score, move = search(board, white, depth)
            text = "".join("abcdefgh"[square & 7] + "12345678"[square >> 4] for square in move[:2]) + move[2] if move else "0000"
            print(f"info depth {depth} score cp {score} pv {text}\nbestmove {text}")
        sys.stdout.flush()


main()
