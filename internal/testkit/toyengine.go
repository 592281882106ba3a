package testkit

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const toyArgument = "toy-engine"

// ToyEngine returns the command of a small UCI engine, which is sound but for the named bugs.
// They are the texts that its code asks about. The engine is the test's own program.
func ToyEngine(bugs ...string) []string {
	return append([]string{Must(os.Executable()), toyArgument}, bugs...)
}

func init() {
	if len(os.Args) > 1 && os.Args[1] == toyArgument {
		serveToy(os.Args[2:])
		os.Exit(0)
	}
}

type toyBugs []string

func (bugs toyBugs) has(name string) bool { return slices.Contains(bugs, name) }

func serveToy(bugs toyBugs) {
	var b toyBoard
	s := new(toySearch)
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		words := append(strings.Fields(in.Text()), "")
		switch words[0] {
		case "uci":
			fmt.Println("id name Toy\noption name Margin type spin default 0 min 0 max 9\nuciok")
		case "isready":
			fmt.Println("readyok")
		case "position":
			b = toyPosition(words[:len(words)-1], bugs)
		case "go":
			s = newToySearch(&b, words)
			go s.run(b)
		case "stop":
			s.stopped.Store(!bugs.has("ignores-stop"))
		case "quit":
			return
		}
	}
}

func toyPosition(words []string, bugs toyBugs) toyBoard {
	fen := strings.Fields("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -")
	if words[1] == "fen" {
		fen = words[2:]
	}
	b := newToyBoard(fen, bugs)
	if i := slices.Index(words, "moves"); i >= 0 {
		for ply, text := range words[i+1:] {
			if ply == 512 && bugs.has("short-history") {
				panic("too many plies")
			}
			m := toyMove{toySquare(text), toySquare(text[2:]), (text + "\x00")[4]}
			if m.promotion != 0 && bugs.has("always-queens") {
				m.promotion = 'q'
			}
			b = b.play(m)
		}
	}
	return b
}

type toySearch struct {
	depth, maxNodes, nodes int
	deadline               time.Time
	stopped                atomic.Bool
	hasMove                bool
}

const toyMate = 30000

func newToySearch(b *toyBoard, words []string) *toySearch {
	number := func(name string) int {
		if i := slices.Index(words, name); i >= 0 && !b.bugs.has("ignores-"+name) {
			return Must(strconv.Atoi(words[i+1]))
		}
		return 0
	}
	s := &toySearch{depth: cmp.Or(number("depth"), 60), maxNodes: number("nodes")}
	ms := number("movetime")
	if ms > 0 && b.bugs.has("holds-back-time") {
		ms = max(ms-500, 1)
	}
	if clock := number("btime"); clock > 0 {
		if b.white || b.bugs.has("reads-white-clock") {
			clock = number("wtime")
		}
		ms = 1 + clock/30
	}
	if ms > 0 {
		s.deadline = time.Now().Add(time.Duration(ms) * time.Millisecond)
	}
	if s.maxNodes > 0 && b.bugs.has("dies-on-nodes") {
		panic("what are nodes?")
	}
	if b.bugs.has("fixed-depth") || b.bugs.has("moves-at-once") && s.depth == 60 && ms == 0 {
		s.depth, s.maxNodes, s.deadline = 1, 0, time.Time{}
	}
	return s
}

func (s *toySearch) run(b toyBoard) {
	best := "(none)"
	s.hasMove = b.bugs.has("stops-first-iteration")
	for depth := 1; depth <= s.depth; depth++ {
		score, m := s.search(&b, depth, 0, -toyMate, toyMate)
		if s.isOver() || m == (toyMove{}) {
			break
		}
		best, s.hasMove = m.String(), true
		fmt.Printf("info depth %d score %s nodes %d pv %s\n", depth, toyScore(&b, score), s.nodes, best)
	}
	if b.bugs.has("no-promotion-letter") {
		best = best[:4]
	}
	fmt.Printf("info nodes %d\nbestmove %s\n", s.nodes, best)
}

func toyScore(b *toyBoard, score int) string {
	if !b.white && b.bugs.has("white-view") {
		score = -score
	}
	plies := toyMate - max(score, -score)
	switch {
	case plies < 100 && b.bugs.has("mate-in-plies"):
		return fmt.Sprint("mate ", cmp.Compare(score, 0)*plies)
	case plies < 100:
		return fmt.Sprint("mate ", cmp.Compare(score, 0)*((plies+1)/2))
	case b.bugs.has("times-100"):
		return fmt.Sprint("cp ", 100*score)
	case b.bugs.has("pawns"):
		return fmt.Sprint("cp ", float64(score)/100)
	case b.bugs.has("whole-pawns"):
		return fmt.Sprint("cp ", score/100)
	}
	return fmt.Sprint("cp ", score)
}

func (s *toySearch) isOver() bool {
	return s.hasMove && (s.stopped.Load() || s.maxNodes > 0 && s.nodes >= s.maxNodes || !s.deadline.IsZero() && time.Now().After(s.deadline))
}

func (s *toySearch) search(b *toyBoard, depth, ply, alpha, beta int) (int, toyMove) {
	if depth <= 0 && !b.inCheck(b.white) || depth < 0 {
		return b.evaluate(), toyMove{}
	}
	moves := b.moves()
	if len(moves) == 0 && b.inCheck(b.white) {
		return ply - toyMate, toyMove{}
	} else if len(moves) == 0 {
		return 0, toyMove{}
	}
	var best toyMove
	for _, m := range moves {
		if alpha >= beta || s.isOver() {
			break
		}
		s.nodes++
		next := b.play(m)
		if score, _ := s.search(&next, depth-1, ply+1, -beta, -alpha); -score > alpha {
			alpha, best = -score, m
		}
	}
	return alpha, best
}
