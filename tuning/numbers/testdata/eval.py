"""An evaluation. 99 is no number."""
SIZE: int = 64
TEMPO: int = 101  # 98
VALUES: dict[str, int] = {"P": 102, chess.KNIGHT: 103}
PASSED: tuple[tuple[int, int], ...] = ((104, 105), (106, -107),
                                       (108, 109))
EMPTY: list[int] = [0] * SIZE
OPEN, HALF = 110, 1.11


class Evaluation:
    shield: int = 112

    def __init__(self, depth: int = 4) -> None:
        self.outpost = 113

    def pawns(self, board: Board) -> int:
        score = 0
        for file in range(1, 7):
            if board.doubled(file):
                score -= 114
            elif board.count(file) > 2: score -= 115
            else:
                score += 116 if board.passed(file) else 117
        score += board.moves // 118
        print(f"{score:5} of 97")
        return score + 119 * board.shelter[-1]


KING: int = 120
