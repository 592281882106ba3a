package horizon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// identity returns a digest of all that decides a player's results, apart from
// its limit. A short search stands for the version of Farsight's own engine.
func (j *Judge) identity(ctx context.Context, player *Player) (string, error) {
	if id, ok := j.identities[player]; ok {
		return id, nil
	}
	s, err := j.searcher(ctx, player, asItself)
	if err != nil {
		return "", err
	}
	text := cmp.Or(player.build(), player.Identity, player.Name)
	if player.New == nil {
		text = fmt.Sprint(player.weights().Hash(), player.Options.Off, player.Options.HashMB, probe(player.Options)) + player.parameters()
	} else if named, ok := s.(interface{ Name() string }); ok {
		text += "\n" + named.Name()
	}
	j.identities[player] = digest(text)
	return j.identities[player], nil
}

// probe is the outcome of a short search, which changes when the search does.
func probe(options search.Options) string {
	const depth = 7
	options.Off, options.HashMB, options.Threads = 0, smallHashMB, 1
	request := search.Request{Limit: search.Limit{Depth: depth}}
	found, _ := search.New(options).Search(context.Background(), board.NewGame(board.Start()), request) // only an illegal move fails
	return fmt.Sprint(found.Nodes, found.Score, found.PV)
}

// thisEngine stands for the search and the default weights of this Farsight.
var thisEngine = sync.OnceValue(func() string { return digest(probe(search.Options{}), eval.Default().Hash()) })

// build tells the builds of another engine apart. It is "" for any other player.
func (p *Player) build() string {
	if p.content == nil {
		return ""
	}
	return p.content()
}

// digest stands for its arguments in 16 hexadecimal digits.
func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%.8x", sum[:])
}

// id tells players apart by their settings alone.
func (p *Player) id() string {
	if p.New != nil {
		return digest(cmp.Or(p.Identity, p.Name), describeLimit(p.Limit))
	}
	return digest(p.weights().Hash(), p.Options.Off, describeLimit(p.Limit)+p.parameters())
}

// parameters is "" unless the search has other than the default ones.
func (p *Player) parameters() string {
	if p.Options.Parameters == (search.Parameters{}) {
		return ""
	}
	return fmt.Sprint(p.Options.Parameters)
}
