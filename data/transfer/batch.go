package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/textfile"
)

const (
	// A batch passes from reading to storing once it has so many games or bytes.
	batchGames, batchBytes = 64, 128 << 10
	// batchesAhead is how far reading may lead.
	batchesAhead = 16
)

// A batch is the next part of a file.
type batch struct {
	games   []game
	skipped []*pgn.GameError
	share   float64     // of the file, read so far
	end     error       // io.EOF or a failure, in the last batch
	scores  pgn.Summary // of the file, in the last batch
}

type game struct {
	data.Game
	otherScores []eval.Score // in the other point of view, or nil
}

// readBatches sends the batches of a file, until its end or that of the context.
func (job Import) readBatches(ctx context.Context, path string, out chan<- batch) {
	if ctx.Err() != nil {
		return
	}
	send := func(b batch) {
		select {
		case out <- b:
		case <-ctx.Done():
		}
	}
	input := &gauge{r: job.Stdin}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			send(batch{end: err})
			return
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			input.size = info.Size()
		}
		input.r = file
	}
	raw, err := textfile.Decompress(input)
	if err != nil {
		send(batch{end: fmt.Errorf("%s: %w", textfile.Name(path), err)})
		return
	}
	defer raw.Close()
	read, summary := job.newReader(raw, textfile.Name(path))
	for ctx.Err() == nil {
		b := readBatch(read)
		b.share = input.share()
		if b.end != nil {
			b.scores = summary()
			send(b)
			return
		}
		send(b)
	}
}

// newReader returns the reader that a file's content calls for, and what it made of the scores.
// A game that is skipped gives a [*pgn.GameError].
func (job Import) newReader(r io.Reader, name string) (read func() (game, error), summary func() pgn.Summary) {
	head, r := textfile.Peek(r, positions.HeadSize)
	none := func() pgn.Summary { return pgn.Summary{} }
	switch format := positions.DetectBinary(head); format {
	case positions.Marlin, positions.Bullet:
		return func() (game, error) {
			return game{}, fmt.Errorf("%s holds single positions in %s, not games; 'farsight tune' reads it as it is", name, format)
		}, none
	case positions.Viri:
		games := positions.NewViriReader(r, name)
		return func() (game, error) {
			g, err := games.Read()
			if bad, ok := errors.AsType[*positions.LineError](err); ok {
				err = &pgn.GameError{File: bad.File, Line: bad.Line, Err: bad.Err}
			}
			return game{Game: g}, err
		}, none
	}
	games := pgn.NewReader(r, name)
	if job.View != "" {
		games.SetView(job.View == positions.WhiteView)
	}
	return func() (game, error) {
		g, err := games.Read()
		return game{g, games.OtherScores()}, err
	}, games.Summary
}

func readBatch(read func() (game, error)) batch {
	b := batch{games: make([]game, 0, batchGames)}
	for size := 0; b.end == nil && size < batchBytes && len(b.games)+len(b.skipped) < batchGames; {
		g, err := read()
		switch skip, skipped := errors.AsType[*pgn.GameError](err); {
		case skipped:
			b.skipped = append(b.skipped, skip)
		case err != nil:
			b.end = err
		default:
			b.games, size = append(b.games, g), size+sizeOf(&g.Game)
		}
	}
	return b
}

// sizeOf is roughly how many bytes a game holds.
func sizeOf(g *data.Game) int {
	size := len(g.White) + len(g.Black) + 2*len(g.Moves) + 4*len(g.Scores)
	for _, t := range g.Tags {
		size += len(t.Name) + len(t.Value)
	}
	return size
}

// gauge tells how much of a file has been read.
type gauge struct {
	r          io.Reader
	read, size int64 // the size of a pipe is 0
}

func (g *gauge) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	g.read += int64(n)
	return n, err
}

func (g *gauge) share() float64 {
	if g.size == 0 {
		return 0
	}
	return float64(g.read) / float64(g.size)
}
