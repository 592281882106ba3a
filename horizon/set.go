package horizon

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	setFormat  = "farsight-refereed-set"
	setVersion = 1
)

// Set is undecided positions with all that one referee has found in them, so that a later
// subject needs the referee only for moves that are new. Give it to a [Referee]: the zero value is
// filled by [Rate], and any set grows by the moves that are judged. Several threads can use it at once.
type Set struct {
	Sites []Site
	// Seed is that which drew the sites, for reports.
	Seed uint64

	mutex sync.Mutex
	file  setFile
	grown bool
}

type setFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Referee is a name for people, and Identity a digest of its content, limit and K.
	Referee   string        `json:"referee"`
	Identity  string        `json:"identity"`
	Seed      uint64        `json:"seed,string"`
	Positions []setPosition `json:"positions"`
	// Searches has the depth, the score and the line, by the limit and the position.
	Searches map[string]string `json:"searches"`
}

type setPosition struct {
	FEN  string `json:"fen"`
	Game int    `json:"game"`
	Ply  int    `json:"ply"`
}

// ReadSet reads what [Set.Write] wrote. Name is for errors.
func ReadSet(r io.Reader, name string) (*Set, error) {
	s := new(Set)
	text, err := textfile.NewReader(r)
	if err == nil {
		defer text.Close()
		err = json.NewDecoder(text).Decode(&s.file)
	}
	switch {
	case s.file.Format == setFormat && s.file.Version > setVersion:
		return nil, fmt.Errorf("%s: the set has version %d, and this Farsight knows only up to %d; use a newer Farsight", name, s.file.Version, setVersion)
	case err != nil:
		return nil, fmt.Errorf("%s: not a whole refereed set: %w", name, err)
	case s.file.Format != setFormat || s.file.Identity == "" || len(s.file.Positions) == 0:
		return nil, fmt.Errorf("%s: not a refereed set, as 'farsight horizon rate --set' writes it", name)
	}
	for i, site := range s.file.Positions {
		p, err := board.ParseFEN(site.FEN)
		if err = cmp.Or(err, checkMove(&p, board.NoMove)); err != nil {
			return nil, fmt.Errorf("%s: position %d: %w", name, i+1, err)
		}
		s.Sites = append(s.Sites, Site{Position: p, Game: site.Game, Ply: site.Ply})
	}
	s.Seed = s.file.Seed
	return s, nil
}

// Write writes the set as JSON.
func (s *Set) Write(w io.Writer) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.file.Format, s.file.Version, s.file.Seed, s.file.Positions = setFormat, setVersion, s.Seed, nil
	for _, site := range s.Sites {
		s.file.Positions = append(s.file.Positions, setPosition{site.Position.FEN(), site.Game, site.Ply})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(s.file)
}

// hasGrown reports whether the set has searches that were not read with it.
func (s *Set) hasGrown() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.grown
}

// recall returns a search of the set's own referee. The first referee to ask becomes that.
func (s *Set) recall(referee *Referee, id, key string) (value string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	id = digest(id, describeLimit(referee.Limit), referee.K)
	if s.file.Identity == "" {
		s.file.Referee, s.file.Identity = referee.Name, id
	}
	if id != s.file.Identity {
		return "", fmt.Errorf("the set was refereed by %.200q, and %s is another engine, build, limit or K; give that referee, or make a new set", s.file.Referee, referee.Name)
	}
	return s.file.Searches[key], nil
}

// remember files a search, or forgets it if the value is "".
func (s *Set) remember(key, value string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.grown = true
	if s.file.Searches == nil {
		s.file.Searches = map[string]string{}
	}
	s.file.Searches[key] = value
	if value == "" {
		delete(s.file.Searches, key)
	}
}

func setKey(p *board.Position, limit search.Limit) string {
	return describeLimit(limit) + " " + positionKey(p)
}

// judgeLikely has the referee judge up to n moves that some later subject may well choose.
func (j *Judge) judgeLikely(ctx context.Context, p *board.Position, n int) error {
	const depth, margin = 5, 120 // centipawns below the best
	var lines []Choice
	_, err := j.search(ctx, named(player.Player{}), board.NewGame(*p), search.Request{Limit: search.Limit{Depth: depth}, Lines: n, Progress: func(r search.Result) {
		lines = append(lines[:r.Line-1], newChoice(r))
	}})
	for _, line := range lines {
		if err == nil && lines[0].Score-line.Score <= margin {
			_, err = j.Verdict(ctx, p, line.Move)
		}
	}
	return err
}
