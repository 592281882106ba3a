package transfer

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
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
	games   []data.Game
	skipped []*pgn.GameError
	share   float64     // of the file, read so far
	end     error       // io.EOF or a failure, in the last batch
	scores  pgn.Summary // of the file, in the last batch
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
	r := pgn.NewReader(input, textfile.Name(path))
	if job.View != "" {
		r.SetView(job.View == positions.WhiteView)
	}
	for ctx.Err() == nil {
		b := readBatch(r)
		b.share = input.share()
		if b.end != nil {
			b.scores = r.Summary()
			send(b)
			return
		}
		send(b)
	}
}

func readBatch(r *pgn.Reader) batch {
	b := batch{games: make([]data.Game, 0, batchGames)}
	for size := 0; b.end == nil && size < batchBytes && len(b.games)+len(b.skipped) < batchGames; {
		g, err := r.Read()
		if skip, ok := errors.AsType[*pgn.GameError](err); ok {
			b.skipped = append(b.skipped, skip)
		} else if b.end = err; err == nil {
			b.games, size = append(b.games, g), size+sizeOf(&g)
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
