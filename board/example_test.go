package board_test

import (
	"fmt"
	"log"

	"github.com/farsight/farsight/board"
)

func Example() {
	game := board.NewGame(board.Start())
	for _, text := range []string{"f3", "e7e5", "g2-g4", "Qh4"} {
		move, err := game.Position().ParseMove(text)
		if err != nil {
			log.Fatal(err)
		}
		game.Play(move)
	}
	start := game.Start()
	fmt.Println(start.LineSAN(game.Moves()))
	fmt.Println(game.Outcome())
	fmt.Print(game.Position().Diagram())
	// Output:
	// 1. f3 e5 2. g4 Qh4#
	// 0-1 checkmate
	// 8  r n b . k b n r
	// 7  p p p p . p p p
	// 6  . . . . . . . .
	// 5  . . . . p . . .
	// 4  . . . . . . P q
	// 3  . . . . . P . .
	// 2  P P P P P . . P
	// 1  R N B Q K B N R
	//    a b c d e f g h
}

func ExamplePosition_SEE() {
	p, err := board.ParseFEN("4k3/8/2p5/3p4/p7/8/8/3QK3 w - -")
	if err != nil {
		log.Fatal(err)
	}
	for _, capture := range p.AppendTactical(nil) {
		fmt.Println(p.SAN(capture), p.SEE(capture, 0))
	}
	// Unordered output:
	// Qxa4 true
	// Qxd5 false
}
