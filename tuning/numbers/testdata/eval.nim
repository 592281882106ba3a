#[ An evaluation. 99 is no number. ]#
const
  Squares = 64
  Tempo* = 101 # 98
  Passed*: array[3, int16] = [102'i16, 103, 104]
  Pair* = (mg: 105, eg: -106)
  Values*: array[Pawn..Bishop, Value] = [107.Value, 108, 109]

var table: array[Squares, int]
let storm* {.global.} = @[110, 111, 112]

func pawns*(board: Board): int =
  for file in 0..<8:
    if board.doubled(file):
      result -= 113
  case board.kind
  of 2:
    result += board.moves*114
  else:
    result += board.moves div 115
  result += int(board.all shr 7 and 1)

const King = 116
