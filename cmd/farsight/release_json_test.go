package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

// jsonRuns makes each command print all the keys that it has. A line is a
// command, a colon and its arguments. They run in turn, in one folder with the
// fixtures of version 1, whose stored findings no change of play can take away.
const jsonRuns = `
status: --db v1.db
weights list: --db v1.db
weights show: 3 --db v1.db
weights show: weights.json
weights compare: 2 3 --db v1.db
horizon list: --db v1.db
horizon show: 1 --db v1.db
horizon show: 2 --db v1.db
horizon show: "4k3/8/2p5/3p4/8/8/8/3QK3 w - -" --weights material --depth 1 --quiescence=false --referee material,nodes=500 --node-cap 500
horizon audit findings: --db v1.db --referee zero,depth=1

bench: --depth 1 --peer material
eval: "r1bqk2r/pppp1ppp/2n2n2/1B2p1B1/1b2P3/2NP1N2/PPP2PPP/R2QK2R b KQkq - 2 6" --weights weights.json
eval: "8/8/4kb2/8/8/3BK3/4P3/8 w - -" --weights weights.json
genfens: 1 seed 1
perft: 1 --divide --fen "7k/8/8/8/8/8/8/K7 w - -"
search: startpos --depth 1
search: "k7/8/1K6/8/8/8/8/7R w - -" --depth 3
suite: suite.epd --depth 3
lab: --fen startpos --depth 3 --rungs alphabeta,ordering --time 5ms
reach: startpos --from b1 --to e5
tree: --branching 2 --depth 2 --steps

selfplay: --games 1 --weights material --depth 1 --seed 1 --openings suite.epd --db book.db
selfplay: --games 30 --weights material --depth 1 --quiescence=false --seed 1
dump: --out games.pgn
dump: --out games.book --format brackets
import: games.pgn bad.pgn --db imported.db
match: material zero --games 2 --depth 1 --seed 1 --sprt 0,5 --db book.db
tournament: material zero zero --games 2 --depth 1 --seed 1 --sprt 0,5 --anchor material=1000
horizon rate: material,quiescence=false material --depth 1 --positions 40 --elo 2 --referee material,nodes=200 --node-cap 200
horizon blame: --positions 900 --depth 1 --referee material,nodes=10 --time 1h
horizon review: games.pgn --referee material,depth=1
horizon scan: --last 1 --referee material,nodes=200 --node-cap 200
horizon audit filter: --games 1 --referee material,nodes=200
horizon audit scale: --positions 40 --referee material,nodes=100 --standard default,nodes=100
tune: --terms material,mobility,tempo --errors --ablate --holdout 0.2 --k fit
tune: games.book --terms material --unique --out book.json
tune: games.book --terms material --step 0.5 --prove --prove-time 1ns --prove-nodes 1 --seed 1 --out proved.json
terms check: mine.toml games.book --fen startpos
terms emit: mine.toml
tune: --with mine.toml --holdout 0.3 --out with.json
tune: toy.trace --out toy.json
weights show: toy.json
weights compare: toy.json toy.json
train: --generations 1 --games 30 --nodes 1 --seed 1 --db train.db --out trained.json
spsa: default --only factor.material --objective blunders --games 16 --nodes 10 --seed 1 --db spsa.db --out spsa.txt --weights-out spsa.json
weights show: trained.json
weights list: --db train.db
status: --db train.db
status: --db book.db
status: --db imported.db

export: --target pesto
export: --target pesto --show-profile
export: --target c --out all.text
export: --weights weights.json --target profile.toml --patch tables.h --dry-run
export: games.book --target profile.toml --refit --holdout 0.5 --out refitted.h
export: games.book --target profile.toml --refit --patch refitted.h --dry-run --force
export: --target pesto --out pesto.h
weights read: pesto.h
weights read: pesto.h --target pesto --out read.json
`

func jsonSurface(t *testing.T) (s surface) {
	folder := t.TempDir()
	mustWork(t, os.CopyFS(folder, os.DirFS(version1)))
	mustWork(t, os.Rename(version1Database(t), folder+"/v1.db"))
	t.Chdir(folder)
	mustWork(t, os.WriteFile("suite.epd", []byte("k7/8/1K6/8/8/8/8/7R w - - bm Rh8#;\nk7/p7/8/8/8/8/P7/K7 w - - am a4;\n"), 0o600))
	mustWork(t, os.WriteFile("mine.toml", []byte("[[term]]\nname = 'a'\ncount = 'our.pawns'\nby = 'rank'\n"), 0o600))
	mustWork(t, os.WriteFile("bad.pgn", []byte("1. e5 *\n\n1. e4 *\n"), 0o600))
	for line := range strings.Lines(jsonRuns) {
		if command, args, ok := strings.Cut(line, ":"); ok {
			s.addKeys(command+" --json ", runJSON[any](t, shellWords(command+args)...))
		}
	}
	s.addKeys("serve --json ", runUntilReady(t, "serve", "--addr", "127.0.0.1:0"))
	return s
}

// workerSurface has a record of its own, as it is skipped without nats-server.
func workerSurface(t *testing.T) (s surface) {
	s.addKeys("worker --json ", runUntilReady(t, "worker", "--nats", testkit.StartNATS(t, "-js").Address))
	return s
}

// tallies are objects whose keys depend on what was found.
var tallies = []string{"horizon scan --json .classes", "horizon scan --json .kinds"}

// addKeys adds the path of each value, as jq writes it, with its kind. A null has none.
func (s *surface) addKeys(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		s.add("%s: object", strings.TrimSpace(path))
		for key, inner := range value {
			if slices.Contains(tallies, path) {
				key = "*"
			}
			s.addKeys(path+"."+key, inner)
		}
	case []any:
		s.add("%s: list", path)
		for _, inner := range slices.DeleteFunc(value, func(inner any) bool { return inner == nil }) {
			s.addKeys(path+"[]", inner)
		}
	case float64:
		s.add("%s: number", path)
	case nil:
		s.add("%s", path)
	default:
		s.add("%s: %T", path, value)
	}
}

// stopper is an output that ends a command as soon as it says anything.
type stopper context.CancelFunc

func (stop stopper) Write(p []byte) (int, error) {
	stop()
	return len(p), nil
}

// runUntilReady returns the JSON of a command that runs until it is stopped.
func runUntilReady(t *testing.T, args ...string) (result any) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stdout, stderr strings.Builder
	run(ctx, append(args, "--json"), nil, io.MultiWriter(&stdout, stopper(stop)), io.MultiWriter(&stderr, stopper(stop)))
	if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil {
		t.Fatalf("farsight %q: %v: %s", args, err, &stderr)
	}
	return result
}
