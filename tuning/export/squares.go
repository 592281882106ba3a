package export

import (
	"slices"

	"github.com/farsight/farsight/board"
)

const (
	ranks       = 8
	files       = 8
	squares     = ranks * files
	valuedKinds = 5 // the kinds of piece that have a value

	// The other sizes that a table can have.
	halfBoard = 32
	mailbox   = 120
	x88       = 128

	offBoard = -1
)

// grid returns the square of each entry of a piece's table, row by row.
func (s *settings) grid(kind board.Kind) (rows [][]int) {
	order := []int{0, 1, 2, 3, 4, 5, 6, 7}
	if s.Squares == halfBoard {
		order = order[:files/2]
	}
	if file := s.First[0]; file == 'd' || file == 'e' || file == 'h' && s.Squares != halfBoard {
		slices.Reverse(order)
	}
	for rank := range ranks {
		if kind == board.Pawn && s.PawnRanks < ranks && (rank == 0 || rank == ranks-1) {
			continue
		}
		var row []int
		for _, file := range order {
			row = append(row, int(board.NewSquare(file, rank)))
		}
		switch s.Squares {
		case x88:
			row = append(row, slices.Repeat([]int{offBoard}, files)...)
		case mailbox:
			row = slices.Concat([]int{offBoard}, row, []int{offBoard})
		}
		rows = append(rows, row)
	}
	if s.Squares == mailbox {
		edge := slices.Repeat([]int{offBoard}, len(rows[0]))
		rows = slices.Concat([][]int{edge, edge}, rows, [][]int{edge, edge})
	}
	if s.First[1] == '8' {
		slices.Reverse(rows)
	}
	return rows
}

func (s *settings) isSymmetric() bool { return s.Symmetric || s.Squares == halfBoard }

// twin returns the square on the other wing.
func twin(s board.Square) board.Square { return board.NewSquare(files-1-s.File(), s.Rank()) }

// canStand reports whether a kind of piece is ever found on a square.
func canStand(kind board.Kind, s board.Square) bool {
	return kind != board.Pawn || s.Rank() > 0 && s.Rank() < ranks-1
}
