package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
)

const (
	referenceFile = "lichess-test.book"
	suiteFile     = "wacnew.epd"

	// Games that are played only for their positions.
	fillerNodes      = 100
	positionsPerGame = 100 // a guess; more games follow if it is too high
)

// positionFile holds a labelled position a line.
type positionFile struct {
	path  string
	count int
}

func (s *session) inCorpus(name string) (string, error) {
	if s.corpus == "" {
		return "", lack{fmt.Errorf("set FARSIGHT_CORPUS to a folder with %s", name)}
	}
	path := filepath.Join(s.corpus, name)
	if _, err := os.Stat(path); err != nil {
		return "", lack{err}
	}
	return path, nil
}

// rewrite makes one file from another.
func rewrite(to, from string, convert func(*bufio.Writer, io.Reader) error) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(out)
	return cmp.Or(convert(w, in), w.Flush(), out.Close())
}

// repeat writes copies of a text with one newline after each. There must be no
// empty line between them, since texel-tuner would stop reading there.
func repeat(w *bufio.Writer, r io.Reader, copies int) error {
	text, err := io.ReadAll(r)
	for range copies {
		w.Write(bytes.TrimRight(text, "\r\n"))
		w.WriteByte('\n')
	}
	return err
}

// keepDistinct copies up to limit lines whose placement of pieces is new, and
// counts them. A clash of hashes can only drop a line.
func keepDistinct(w *bufio.Writer, r io.Reader, limit int) (int, error) {
	seen, hash, lines := map[uint64]struct{}{}, fnv.New64a(), bufio.NewScanner(r)
	for len(seen) < limit && lines.Scan() {
		placement, _, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		hash.Reset()
		hash.Write(placement)
		if _, repeated := seen[hash.Sum64()]; !repeated {
			seen[hash.Sum64()] = struct{}{}
			w.Write(lines.Bytes())
			w.WriteByte('\n')
		}
	}
	return len(seen), lines.Err()
}

// selfplayPositions returns distinct quiet positions, labelled with their games' results.
func (s *session) selfplayPositions(ctx context.Context) (_ *positionFile, err error) {
	if s.played != nil {
		return s.played, nil
	}
	var file positionFile
	if s.db == "" {
		file, err = s.playPositions(ctx)
	} else if _, err = os.Stat(s.db); err != nil {
		err = lack{err}
	} else {
		file, err = s.extract(ctx, s.db)
	}
	if err != nil {
		return nil, err
	}
	if file.count == 0 {
		return nil, lack{fmt.Errorf("%s has no quiet position with a result", s.db)}
	}
	if file.count < s.distinct {
		s.table.notef("%s has only %d of the %d distinct positions that were wanted.", s.db, file.count, s.distinct)
	}
	s.played = &file
	return s.played, nil
}

func (s *session) playPositions(ctx context.Context) (file positionFile, err error) {
	db, played := filepath.Join(s.scratch, "games.db"), 0
	for seed := 1; file.count < s.distinct; seed++ {
		games := max(s.distinct-file.count, s.distinct/10)/positionsPerGame + 1
		if _, err = s.call(ctx, new(any), "selfplay", "--db", db, "--games", games, "--nodes", fillerNodes, "--seed", seed); err != nil {
			return file, err
		}
		if file, err = s.extract(ctx, db); err != nil {
			return file, err
		}
		played += games
	}
	s.table.notef("No database was given, so the self-play positions are from %d new games at %d nodes a move.", played, fillerNodes)
	return file, nil
}

func (s *session) extract(ctx context.Context, db string) (positionFile, error) {
	dump, file := filepath.Join(s.scratch, "quiet.book"), positionFile{path: filepath.Join(s.scratch, "distinct.book")}
	defer os.Remove(dump)
	if _, err := s.call(ctx, new(any), "dump", "--db", db, "--format", "brackets", "--quiet-only", "--out", dump); err != nil {
		return file, err
	}
	err := rewrite(file.path, dump, func(w *bufio.Writer, r io.Reader) (err error) {
		file.count, err = keepDistinct(w, r, s.distinct)
		return err
	})
	return file, err
}
