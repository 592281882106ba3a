package horizon

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"

	"github.com/farsight/farsight/search"
)

// ScanConfig says whose blunders to look for, and in which games.
type ScanConfig struct {
	Referee Referee
	Games   store.Filter
	// Subject, if set, is asked for its own move in each position. Otherwise the moves of
	// the games are judged, and beside each blunder the move that its player makes afresh.
	Subject *player.Player
	// PlayerOf, if set, returns the search that played a game,
	// or nil if that is not known, as for people. Farsight
	// at depth 1 stands in for such a player. Several threads call it at once.
	PlayerOf func(ctx context.Context, game *store.Game) (*player.Player, error)
	// MinLoss, if above BlunderLoss, leaves out the blunders that lose less. Near
	// the threshold, it is the referee's own error that decides.
	MinLoss float64
	// Unfiltered sends every move to the referee.
	Unfiltered bool
	// Threads is the number of games scanned at once: all cores if zero.
	Threads int
	// Time, if not zero, ends the scan.
	Time time.Duration
}

// Scan stores the blunders in the games of a database, newest game first, and
// beginning with the moves after which the score falls furthest. Before that it brings
// those games' [Record].Stale findings up to date. It skips the games that a scan with the
// same settings has finished, and never stores the same move of the same subject twice.
// Beside an error, which may be the context's, it returns the totals of what was stored.
func Scan(ctx context.Context, db *store.DB, config ScanConfig) (totals ScanTotals, err error) {
	if err := config.storeWeights(ctx, db); err != nil {
		return totals, err
	}
	s := newScan(db, config, NewJudge(config.Referee))
	defer s.judge.closeAfter(&err)
	limited := ctx
	if config.Time > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, config.Time)
		defer cancel()
	}
	err = s.run(limited)
	if ctx.Err() == nil && limited.Err() != nil && errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	if err == nil {
		s.totals.Engines, err = playedEngines(ctx, db, slices.Sorted(maps.Keys(s.standInRuns)))
	}
	s.totals.Seconds = time.Since(s.began).Seconds()
	return s.totals, err
}

// ScanStored is [Scan] as the command runs it: the database names the players and keeps the
// referee's searches. The totals are nil if it failed before it had stored anything.
func ScanStored(ctx context.Context, db *store.DB, config ScanConfig) (*ScanTotals, error) {
	probe := Draw{Games: config.Games}
	probe.Games.Limit = 1 // enough to tell whether any game fits
	if _, err := probe.gameIDs(ctx, db, 1); err != nil {
		return nil, err
	}
	config.PlayerOf, config.Referee.Cache = StoredPlayers(db), db

	// Nearly all of the heap is the searchers' tables, which hold no pointers. Collecting
	// often is therefore cheap, and keeps garbage from piling up to their size again.
	const gcPercent = 10
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))

	totals, err := Scan(ctx, db, config)
	switch {
	case ctx.Err() != nil:
		err = run.Interrupted("the findings are saved, and the same command resumes")
	case err != nil && totals.Games+totals.Findings+totals.Updated == 0:
		return nil, err
	}
	return &totals, err
}

func (s *scan) run(ctx context.Context) error {
	ids, err := s.db.UnscannedGames(ctx, s.name, s.Games)
	if err != nil {
		return err
	}
	s.totals.GamesLeft = len(ids)
	if err := s.renameMotifs(ctx); err != nil {
		return err
	}
	if err := s.reexamineStale(ctx); err != nil {
		return err
	}
	for batch := range slices.Chunk(ids, batchGames) {
		if err := s.skim(ctx, batch); err != nil {
			return err
		}
		err := inParallel(ctx, s.Threads, len(batch), func(ctx context.Context, i int) error { return s.finish(ctx, batch[i]) })
		if err != nil {
			return err
		}
	}
	return nil
}

// batchGames is how many games are skimmed before they are finished.
const batchGames = 5000

// skim judges only the moves after which the score plunges, the steepest first, so
// that a scan that is cut short has spent its time where the blunders are thickest. Where
// the player is known, it takes that player's own move, and leaves the game's for later.
func (s *scan) skim(ctx context.Context, ids []int64) error {
	if s.Subject != nil {
		return nil
	}
	var all []plunge
	for _, id := range ids {
		game, err := s.db.Game(ctx, id)
		if err != nil {
			return err
		}
		all = append(all, plunges(game)...)
	}
	slices.SortStableFunc(all, func(a, b plunge) int { return cmp.Compare(b.fall, a.fall) })
	return inParallel(ctx, s.Threads, len(all), func(ctx context.Context, i int) error {
		return s.walk(ctx, all[i].game, func(next suspect) error {
			if next.ply != all[i].ply {
				return nil
			}
			err := s.skimOne(ctx, next)
			s.count(ctx, func(t *ScanTotals) { t.Skimmed++ })
			return err
		})
	})
}

// finish puts every move of a game through the filter.
func (s *scan) finish(ctx context.Context, id int64) error {
	var findings []*store.Finding
	err := s.walk(ctx, id, func(next suspect) error {
		doubted, err := s.doubts(ctx, &next)
		if err != nil {
			return err
		}
		s.count(ctx, func(t *ScanTotals) { t.Positions++ })
		if !doubted {
			return nil
		}
		s.count(ctx, func(t *ScanTotals) { t.Candidates++ })
		found, err := s.confirmBoth(ctx, next)
		findings = append(findings, found...)
		return err
	})
	if err == nil {
		err = s.db.MarkScanned(ctx, s.name, id)
	}
	if err == nil {
		s.count(ctx, func(t *ScanTotals) { t.addGame(findings, s.MinLoss) })
	}
	return err
}

type scan struct {
	ScanConfig
	db    *store.DB
	judge *Judge
	name  string // under which the finished games are marked
	began time.Time

	mutex       sync.Mutex
	totals      ScanTotals
	byText      map[string]*player.Player
	standInRuns map[int64]bool
}

func newScan(db *store.DB, config ScanConfig, judge *Judge) *scan {
	config.MinLoss = max(config.MinLoss, BlunderLoss)
	prefix, subject, referee := "", "as played", &judge.referee
	if config.Subject != nil {
		config.Subject = new(named(*config.Subject))
		prefix, subject = store.SubjectScan, settingsID(*config.Subject)+config.Subject.Build()
	}
	return &scan{
		ScanConfig: config, db: db, judge: judge, began: time.Now(), byText: map[string]*player.Player{}, standInRuns: map[int64]bool{},
		name:   prefix + digest(subject, settingsID(referee.Player)+referee.Build(), referee.K, config.MinLoss, config.Unfiltered),
		totals: ScanTotals{Classes: map[Class]int{}, Motifs: map[Motif]int{}, Causes: map[Cause]int{}, Stale: map[string]int{}, Engines: []PlayedEngine{}},
	}
}

// standIn is the subject of a game whose player is not known.
func standIn() player.Player { return named(player.Player{Limit: search.Limit{Depth: 1}}) }

// count changes the totals, and shows the progress.
func (s *scan) count(ctx context.Context, change func(*ScanTotals)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	t := &s.totals
	change(t)
	share := float64(t.Games) / float64(max(t.Games+t.GamesLeft, 1))
	if s.Time > 0 {
		share = max(share, float64(time.Since(s.began))/float64(s.Time))
	}
	run.ReporterOf(ctx).Progress(share, "%d findings, %d games judged in full", t.Findings+t.Updated, t.Games)
}

// suspect is a move that a scan has come to.
type suspect struct {
	game     *store.Game
	ply      int
	position *board.Position
	move     board.Move
	subject  player.Player
	standsIn bool
}

// walk visits the moves of a game that were a choice.
func (s *scan) walk(ctx context.Context, id int64, visit func(suspect) error) error {
	game, err := s.db.Game(ctx, id)
	if err != nil {
		return err
	}
	subject, standsIn, err := s.subjectOf(ctx, game)
	if err != nil {
		return err
	}
	repeats := repetitions(&game.Game)
	for ply, p := range game.Positions() {
		if !isChoice(&game.Game, ply, p) || s.Subject == nil && repeats[ply] {
			continue
		}
		if err := cmp.Or(visit(suspect{game, ply, p, game.Moves[ply], subject, standsIn}), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// doubts is the filter. If the subject is not the game's, it first puts in that
// subject's move, of which the game's scores say nothing.
func (s *scan) doubts(ctx context.Context, next *suspect) (bool, error) {
	if s.Subject != nil {
		choice, err := s.judge.choose(ctx, next.subject, next.position)
		if err != nil {
			return false, err
		}
		next.move = choice.Move
	}
	if _, slips := data.Slip.At(&next.game.Game, next.ply, ownK); s.Unfiltered || s.Subject == nil && slips {
		return true, nil
	}
	loss, err := s.judge.glance(ctx, next.position, next.move)
	return loss >= data.Slip.Loss, err
}

// subjectOf returns the subject of a game's moves, and whether it only stands in.
func (s *scan) subjectOf(ctx context.Context, game *store.Game) (subject player.Player, standsIn bool, err error) {
	known := s.Subject
	if known == nil && s.PlayerOf != nil {
		known, err = s.PlayerOf(ctx, game)
	}
	if known == nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.standInRuns[game.Run] = true
		return standIn(), true, err
	}
	return named(*known), false, err
}

// repetitions marks the moves from or into a position that the game had before.
// They were chosen with the history in mind, which the referee does not see.
func repetitions(g *data.Game) []bool {
	game := g.Until(len(g.Moves))
	hashes := append(slices.Clone(game.Hashes()), game.Position().Hash())
	marked, seen := make([]bool, len(hashes)), map[uint64]bool{}
	for i, hash := range hashes {
		if seen[hash] {
			marked[i-1], marked[i] = true, true
		}
		seen[hash] = true
	}
	return marked
}
