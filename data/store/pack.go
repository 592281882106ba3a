package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"

	"github.com/farsight/farsight/eval"
)

const (
	bytesPerPly = 2
	digestBytes = 16
)

// packedGame is a row of the games table. It shares no memory with its source.
type packedGame struct {
	id, run, weights           int64
	whiteWeights, blackWeights int64 // 0 where weights holds for both
	generation, number         int
	white, black               string
	eco, openingName           string
	result                     int
	openingPlies               int
	ending                     string
	startFEN, finalFEN         string
	tags, san                  string
	moves, scores              []byte
	digest                     []byte  // nil unless imported
	annotated                  *bool   // nil if the tags tell; see [seemsAnnotated]
	otherDigest                []byte  // of the game with its scores in the other point of view, or nil
	corrects                   bool    // whether it replaces that game
	onlyIfNew                  bool    // whether a played game with the same moves keeps it out
	line                       ecoLine // names the opening where the tags do not
}

// pack checks a game and turns it into a row.
func pack(g *data.Game) (*packedGame, error) {
	if err := checkGame(g); err != nil {
		return nil, err
	}
	row := &packedGame{
		white: g.White, black: g.Black, result: int(g.Result), openingPlies: g.Opening,
		ending: string(g.Ending), tags: packTags(g.Tags), moves: packWords(g.Moves),
	}
	if len(g.Scores) > 0 {
		row.scores = packWords(g.Scores)
		if g.Annotated != seemsAnnotated(g) {
			row.annotated = new(g.Annotated)
		}
	}
	row.startFEN = packStart(g.Start)
	const usualSANBytes = 5
	san, p := make([]byte, 0, usualSANBytes*len(g.Moves)), g.Start
	row.line.Reach(&p)
	for ply, m := range g.Moves {
		if !p.IsLegal(m) {
			return nil, illegalMove(ply, m)
		}
		if ply > 0 {
			san = append(san, ' ')
		}
		san = p.PlaySAN(san, m)
		row.line.Reach(&p)
	}
	row.san, row.finalFEN = string(san), p.FEN()
	row.eco, row.openingName = knownTag(g.Tags, "ECO"), knownTag(g.Tags, "Opening")
	return row, nil
}

// packStart is "" for the usual start.
func packStart(start board.Position) string {
	if start == board.Start() {
		return ""
	}
	return start.FEN()
}

// nameOpening is left to the commit, so that games are read while the table of names is built.
func (row *packedGame) nameOpening() {
	opening := row.line.Opening()
	row.eco, row.openingName = cmp.Or(row.eco, opening.Code), cmp.Or(row.openingName, opening.Name)
}

func illegalMove(ply int, m board.Move) error { return fmt.Errorf("ply %d, %v, is illegal", ply, m) }

// checkGame checks all but the moves.
func checkGame(g *data.Game) error {
	switch {
	case g.Start.Occupied() == 0:
		return errors.New("it has no start position")
	case len(g.Scores) != 0 && len(g.Scores) != len(g.Moves):
		return fmt.Errorf("it has %d scores for %d moves", len(g.Scores), len(g.Moves))
	case g.Opening < 0 || g.Opening > len(g.Moves):
		return fmt.Errorf("its opening has %d of its %d plies", g.Opening, len(g.Moves))
	case g.Result > board.BlackWins:
		return fmt.Errorf("its result is %d", int(g.Result))
	}
	for ply, s := range g.Scores {
		if s != eval.NoScore && (s < -eval.Mate || s > eval.Mate) {
			return fmt.Errorf("the score of ply %d is %d", ply, int(s))
		}
	}
	return nil
}

// unpack turns a row into a game, trusting nothing in it.
func (row *packedGame) unpack() (g data.Game, err error) {
	switch {
	case len(row.moves)%bytesPerPly != 0 || len(row.scores)%bytesPerPly != 0:
		return g, errors.New("its moves or scores are cut short")
	case row.result < 0 || row.result > math.MaxUint8:
		return g, fmt.Errorf("its result is %d", row.result)
	}
	g = data.Game{
		White: row.white, Black: row.black, Start: board.Start(), Opening: row.openingPlies,
		Moves: unpackWords[board.Move](row.moves), Scores: unpackWords[eval.Score](row.scores),
		Result: board.Result(row.result), Ending: board.Ending(row.ending),
	}
	if row.startFEN != "" {
		if g.Start, err = board.ParseFEN(row.startFEN); err != nil {
			return g, err
		}
	}
	if g.Tags, err = unpackTags(row.tags); err != nil {
		return g, err
	}
	g.Annotated = seemsAnnotated(&g)
	if row.annotated != nil {
		g.Annotated = *row.annotated
	}
	for ply, p := range g.Positions() {
		if !p.IsLegal(g.Moves[ply]) {
			return g, illegalMove(ply, g.Moves[ply])
		}
	}
	return g, checkGame(&g)
}

// seemsAnnotated guesses from the tags whether a game's scores are an annotator's. Databases
// before version 3 have no more to go by, and later ones note only where the guess is wrong,
// so it must never change.
func seemsAnnotated(g *data.Game) bool {
	return len(g.Scores) > 0 && (knownTag(g.Tags, "Annotator") != "" || strings.Contains(knownTag(g.Tags, "Site"), "lichess"))
}

func packWords[T board.Move | eval.Score](words []T) []byte {
	blob := make([]byte, bytesPerPly*len(words))
	for i, word := range words {
		binary.BigEndian.PutUint16(blob[bytesPerPly*i:], uint16(word))
	}
	return blob
}

func unpackWords[T board.Move | eval.Score](blob []byte) []T {
	if len(blob) == 0 {
		return nil
	}
	words := make([]T, len(blob)/bytesPerPly)
	for i := range words {
		words[i] = T(int16(binary.BigEndian.Uint16(blob[bytesPerPly*i:])))
	}
	return words
}

// packTags writes a JSON object that keeps the order of the tags, or "" for none.
func packTags(tags []data.Tag) string {
	if len(tags) == 0 {
		return ""
	}
	const usualTagBytes = 32
	text, separator := make([]byte, 0, usualTagBytes*len(tags)), byte('{')
	for _, tag := range tags {
		text = appendJSONString(append(text, separator), tag.Name)
		text = appendJSONString(append(text, ':'), tag.Value)
		separator = ','
	}
	return string(append(text, '}'))
}

func appendJSONString(text []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // cannot fail for a string
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}

func unpackTags(text string) (tags []data.Tag, err error) {
	if text == "" {
		return nil, nil
	}
	if tags, ok := splitPlainTags(text); ok {
		return tags, nil
	}
	errTags := errors.New("its tags are not a JSON object of strings")
	decoder := json.NewDecoder(strings.NewReader(text))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil, errTags
	}
	for {
		token, _ := decoder.Token() // nil after an error
		if token == json.Delim('}') {
			return tags, nil
		}
		name, ok := token.(string)
		tag := data.Tag{Name: name}
		if !ok || decoder.Decode(&tag.Value) != nil {
			return nil, errTags
		}
		tags = append(tags, tag)
	}
}

// splitPlainTags reads what [packTags] writes when nothing needs an escape, far more quickly than a decoder.
func splitPlainTags(text string) (tags []data.Tag, ok bool) {
	const quotesPerTag = 4
	if text[0] != '{' || strings.Contains(text, `\`) {
		return nil, false
	}
	tags = make([]data.Tag, 0, strings.Count(text, `"`)/quotesPerTag)
	for opening := `{"`; text != "}"; opening = `,"` {
		rest, opened := strings.CutPrefix(text, opening)
		name, rest, _ := strings.Cut(rest, `"`)
		rest, named := strings.CutPrefix(rest, `:"`)
		value, rest, closed := strings.Cut(rest, `"`)
		if !opened || !named || !closed {
			return nil, false
		}
		tags, text = append(tags, data.Tag{Name: name, Value: value}), rest
	}
	return tags, true
}

// contentDigest identifies a game by what a PGN file says of it, given its scores. Databases
// hold these digests, so the recipe must never change.
func (row *packedGame) contentDigest(scores []byte) []byte {
	content := append(make([]byte, 0, row.size()), byte(row.result))
	for _, field := range []string{row.white, row.black, row.startFEN, row.tags, string(row.moves), string(scores)} {
		content = append(binary.AppendUvarint(content, uint64(len(field))), field...)
	}
	sum := sha256.Sum256(content)
	return sum[:digestBytes]
}

// size estimates the memory that the row takes.
func (row *packedGame) size() int {
	const fixedBytes = 720
	return fixedBytes + len(row.white) + len(row.black) + len(row.tags) + len(row.san) + len(row.moves) + len(row.scores)
}

// knownTag returns the value of a tag, or "" if it is missing or unknown.
func knownTag(tags []data.Tag, name string) string {
	for _, tag := range tags {
		if tag.Name == name && tag.Value != "" && tag.Value != "?" {
			return tag.Value
		}
	}
	return ""
}
