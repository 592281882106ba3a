package horizon

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"

	"github.com/farsight/farsight/search"
)

// ScanConfig says whose blunders to look for, and in which games.
type ScanConfig struct {
	Referee Referee
	Games   store.Filter
	// Subject, if set, is asked for its own move in each position. Otherwise the moves of
	// the games are judged, and beside each blunder the move that its player makes afresh.
	Subject *Player
	// PlayerOf, if set, returns the search that played a game, the same pointer
	// for the same search, or nil if that is not known, as for people. Farsight
	// at depth 1 stands in for such a player. Several threads call it at once.
	PlayerOf func(ctx context.Context, game *store.Game) (*Player, error)
	// MinLoss, if above BlunderLoss, leaves out the blunders that lose less. Near
	// the threshold, it is the referee's own error that decides.
	MinLoss float64
	// Unfiltered sends every move to the referee.
	Unfiltered bool
	// Threads is the number of games scanned at once: all cores if zero.
	Threads int
	// Progress, if set, gets the totals as they grow, one call at a time.
	Progress func(ScanTotals)
}

// ScanTotals counts the work of one call of [Scan].
type ScanTotals struct {
	Games     int `json:"games"`
	GamesLeft int `json:"games_left"`
	// Skimmed moves went to the referee first, because the score plunges after them.
	Skimmed int `json:"skimmed"`
	// Positions went through the filter.
	Positions int `json:"positions"`
	// Candidates passed the filter, and Findings were confirmed and stored.
	Candidates int           `json:"candidates"`
	Findings   int           `json:"findings"`
	Classes    map[Class]int `json:"classes"`
	Kinds      map[Kind]int  `json:"kinds"`
	// Fooled counts the findings that fool their subject. Only they have a class and a cause.
	Fooled int           `json:"fooled"`
	Motifs map[Motif]int `json:"motifs"`
	Causes map[Cause]int `json:"causes"`
	// StandIns counts the findings in the games of unknown players, for whom a subject stood in.
	StandIns int `json:"stand_ins"`
	// Updated counts the stale findings whose subject was asked again.
	Updated int `json:"updated"`
	// Stale counts those that stay stale, by what they lack, such as "the subject old.json,depth=2".
	Stale map[string]int `json:"stale"`
}

// Scan stores the blunders in the games of a database, newest game first, and
// beginning with the moves after which the score falls furthest. Before that it brings
// those games' [Record].Stale findings up to date. It skips the games that a scan with the
// same settings has finished, and never stores the same move of the same subject twice.
// Beside an error, which may be the context's, it returns the totals of what was stored.
func Scan(ctx context.Context, db *store.DB, config ScanConfig) (totals ScanTotals, err error) {
	s := newScan(db, config)
	if err := s.storeWeights(ctx); err != nil {
		return s.totals, err
	}
	judges := newPanel(s.Referee, config.Threads)
	defer judges.close(&err)
	referee, subject := &judges[0].referee, "as played"
	if s.Subject != nil {
		subject = s.Subject.id() + s.Subject.build()
	}
	s.name = digest(subject, referee.id()+referee.build(), referee.K, s.MinLoss, config.Unfiltered)
	ids, err := db.UnscannedGames(ctx, s.name, config.Games)
	if s.totals.GamesLeft = len(ids); err != nil {
		return s.totals, err
	}
	if err := s.refresh(ctx, judges); err != nil {
		return s.totals, err
	}
	for batch := range slices.Chunk(ids, batchGames) {
		if err := s.skim(ctx, judges, batch); err != nil {
			return s.totals, err
		}
		err := judges.each(ctx, len(batch), func(ctx context.Context, j *Judge, i int) error { return s.finish(ctx, j, batch[i]) })
		if err != nil {
			return s.totals, err
		}
	}
	return s.totals, nil
}

// batchGames is how many games are skimmed before they are finished.
const batchGames = 5000

// skim judges only the moves after which the score plunges, the steepest first, so
// that a scan that is cut short has spent its time where the blunders are thickest. Where
// the player is known, it takes that player's own move, and leaves the game's for later.
func (s *scan) skim(ctx context.Context, judges panel, ids []int64) error {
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
	return judges.each(ctx, len(all), func(ctx context.Context, j *Judge, i int) error {
		return s.walk(ctx, all[i].game, func(next suspect) error {
			if next.ply != all[i].ply {
				return nil
			}
			err := s.skimOne(ctx, j, next)
			s.count(true, func(t *ScanTotals) { t.Skimmed++ })
			return err
		})
	})
}

// finish puts every move of a game through the filter.
func (s *scan) finish(ctx context.Context, j *Judge, id int64) error {
	err := s.walk(ctx, id, func(next suspect) error {
		doubted, err := s.doubts(ctx, j, &next)
		if err != nil {
			return err
		}
		if s.count(false, func(t *ScanTotals) { t.Positions++ }); !doubted {
			return nil
		}
		s.count(false, func(t *ScanTotals) { t.Candidates++ })
		return s.confirmBoth(ctx, j, next)
	})
	if err == nil {
		err = s.db.MarkScanned(ctx, s.name, id)
	}
	if err == nil {
		s.count(true, func(t *ScanTotals) { t.Games, t.GamesLeft = t.Games+1, t.GamesLeft-1 })
	}
	return err
}

type scan struct {
	ScanConfig
	db      *store.DB
	name    string
	standIn *Player

	mutex  sync.Mutex
	totals ScanTotals
	byText map[string]*Player
}

func newScan(db *store.DB, config ScanConfig) *scan {
	config.MinLoss = max(config.MinLoss, BlunderLoss)
	return &scan{
		ScanConfig: config, db: db, byText: map[string]*Player{},
		totals:  ScanTotals{Classes: map[Class]int{}, Kinds: map[Kind]int{}, Motifs: map[Motif]int{}, Causes: map[Cause]int{}, Stale: map[string]int{}},
		standIn: &Player{Name: "default,depth=1", Options: search.Options{Weights: eval.Default()}, Limit: search.Limit{Depth: 1}},
	}
}

func (s *scan) count(tell bool, change func(*ScanTotals)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if change(&s.totals); tell && s.Progress != nil {
		s.Progress(s.totals)
	}
}

// suspect is a move that a scan has come to.
type suspect struct {
	game     *store.Game
	ply      int
	position *board.Position
	move     board.Move
	subject  *Player
}

// walk visits the moves of a game that were a choice.
func (s *scan) walk(ctx context.Context, id int64, visit func(suspect) error) error {
	game, err := s.db.Game(ctx, id)
	if err != nil {
		return err
	}
	subject, err := s.subjectOf(ctx, game)
	if err != nil {
		return err
	}
	repeats := repetitions(&game.Game)
	for ply, p := range game.Positions() {
		if !isChoice(&game.Game, ply, p) || s.Subject == nil && repeats[ply] {
			continue
		}
		if err := cmp.Or(visit(suspect{game, ply, p, game.Moves[ply], subject}), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// doubts is the filter. If the subject is not the game's, it first puts in that
// subject's move, of which the game's scores say nothing.
func (s *scan) doubts(ctx context.Context, j *Judge, next *suspect) (bool, error) {
	if s.Subject != nil {
		choice, err := j.Play(ctx, s.Subject, next.position, board.NoMove)
		if next.move = choice.Move; err != nil {
			return false, err
		}
	}
	if _, slips := data.Slip.At(&next.game.Game, next.ply, ownK); s.Unfiltered || s.Subject == nil && slips {
		return true, nil
	}
	loss, err := j.glance(ctx, next.position, next.move)
	return loss >= data.Slip.Loss, err
}

func (s *scan) subjectOf(ctx context.Context, game *store.Game) (subject *Player, err error) {
	if subject = s.Subject; subject == nil && s.PlayerOf != nil {
		subject, err = s.PlayerOf(ctx, game)
	}
	if subject == nil {
		subject = s.standIn
	}
	return subject, err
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
