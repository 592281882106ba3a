package horizon

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// StoredPlayers returns a [ScanConfig].PlayerOf that knows the players of
// self-play and training from their stored weights and their run's settings.
func StoredPlayers(db *store.DB) func(context.Context, *store.Game) (*player.Player, error) {
	type key struct{ run, weights int64 }
	var mutex sync.Mutex
	known := map[key]*player.Player{}
	return func(ctx context.Context, game *store.Game) (p *player.Player, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		p, ok := known[key{game.Run, game.Weights}]
		if !ok && game.Weights != 0 {
			if p, err = storedPlayer(ctx, db, game.Run, game.Weights); err == nil {
				known[key{game.Run, game.Weights}] = p
			}
		}
		return p, err
	}
}

// storedPlayer returns stored weights with the search of a run's games, or nil if that is not known.
func storedPlayer(ctx context.Context, db *store.DB, runID, weightsID int64) (*player.Player, error) {
	run, err := db.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	p, known := selfplay.PlayerOf(run)
	if !known {
		return nil, nil
	}
	weights, err := db.Weights(ctx, weightsID)
	if err != nil {
		return nil, err
	}
	p.Source, p.Weights, p.HashMB = weights.Name, weights.Weights, 0
	p = named(p)
	p.Source = strconv.FormatInt(weights.ID, 10)
	return &p, nil
}

// storeWeights has the subject and the referee named by stored weights.
func (c *ScanConfig) storeWeights(ctx context.Context, db *store.DB) (err error) {
	c.Referee = c.Referee.withDefaults()
	if c.Referee.Player, err = withStoredWeights(ctx, db, c.Referee.Player); err != nil || c.Subject == nil {
		return err
	}
	subject, err := withStoredWeights(ctx, db, *c.Subject)
	c.Subject = &subject
	return err
}

// withStoredWeights puts a player's weights into the database, and names them by their id,
// since a file may be gone or changed when a finding is reproduced.
func withStoredWeights(ctx context.Context, db *store.DB, p player.Player) (player.Player, error) {
	if isForeign(p) {
		return p, nil
	}
	name := filepath.Base(cmp.Or(p.Source, p.Name, "scanned"))
	p = named(p)
	source := player.BuiltInName(p.Weights)
	if source == "" {
		id, err := weightsID(ctx, db, name, p.Weights)
		if err != nil {
			return p, err
		}
		source = strconv.FormatInt(id, 10)
	}
	return withWeightsOf(p, player.Player{Source: source, Weights: p.Weights}), nil
}

// weightsID stores weights unless the database has them.
func weightsID(ctx context.Context, db *store.DB, name string, weights *eval.Weights) (int64, error) {
	known, err := db.ListWeights(ctx)
	if err != nil {
		return 0, err
	}
	hash := weights.Hash()
	if i := slices.IndexFunc(known, func(w store.WeightsInfo) bool { return w.Hash == hash }); i >= 0 {
		return known[i].ID, nil
	}
	return db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: name}, Weights: weights})
}

// PlayedEngine is another engine that played a run of self-play. A scan never starts it unasked,
// since a database may come from anywhere.
type PlayedEngine struct {
	Run    int64  `json:"run"`
	Player string `json:"player"`
	// Command scans the run with the engine as its subject. It is "" unless the engine's files are as they were.
	Command string `json:"command"`
}

// playedEngines returns the engines of those runs that another engine played. It reads their files, and starts none.
func playedEngines(ctx context.Context, db *store.DB, runs []int64) ([]PlayedEngine, error) {
	engines := []PlayedEngine{}
	for _, id := range runs {
		run, err := db.Run(ctx, id)
		if err != nil {
			return engines, err
		}
		text, build := selfplay.EngineOf(run)
		if text == "" {
			continue
		}
		engine := PlayedEngine{Run: id, Player: text}
		if p, err := player.Parse(text); err == nil && p.IsUCI() && p.Build() == build {
			engine.Command = report.ShellCommand("horizon", "scan", "--db", db.Name(), "--run", fmt.Sprint(id), "--weights", text)
		}
		engines = append(engines, engine)
	}
	return engines, nil
}

func (e PlayedEngine) print(w io.Writer) {
	if e.Command == "" {
		fmt.Fprintf(w, "Run %d was played by %s, which is gone or may have changed. --weights uci:ENGINE makes an engine the subject.\n", e.Run, report.Printable(e.Player))
		return
	}
	fmt.Fprintf(w, "The engine that played run %d is still there, unchanged. --weights makes it the subject, in place of the stand-in:\n%s%s\n", e.Run, indent, report.Printable(e.Command))
}
