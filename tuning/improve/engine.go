package improve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/numbers"
)

// Engine lends the experiment and the proof to an export. It is an [export.Engine].
type Engine struct {
	job        *improvement
	experiment *experiment // nil until it is needed
}

// OpenEngine builds the job's engine in a copy of its folder. Nothing is stored, and the job's Time
// and Games are those of a proof. The caller must close it.
func (j Job) OpenEngine(ctx context.Context) (_ *Engine, err error) {
	const patience = 15 * time.Minute
	j.Threads, j.Profile, j.DryRun = pool.Size(j.Threads), nil, true
	j.Positions = cmp.Or(j.Positions, codedSamples)
	r := &improvement{Job: j, builder: &builder{end: time.Now().Add(patience)}, reporter: run.ReporterOf(ctx), origin: time.Now()}
	if err := r.readSource(ctx); err != nil {
		return nil, err
	}
	r.run, err = run.Begin[state](ctx, run.Options{Seed: j.Seed}, settings{})
	if err != nil {
		return nil, err
	}
	if err := r.openWorkspace(ctx); err != nil {
		return nil, err
	}
	if err := r.buildOriginal(ctx); err != nil {
		r.workspace.Close()
		return nil, err
	}
	return &Engine{job: r}, nil
}

// Close removes the copies.
func (e *Engine) Close() { e.job.workspace.Close() }

func (e *Engine) prepare(ctx context.Context) (_ *experiment, err error) {
	r := e.job
	if e.experiment == nil {
		r.Teacher, err = settleTeacher(ctx, player.Player{})
		if err != nil {
			return nil, err
		}
		fresh := r.newExperiment(openNotebook("", 1))
		if _, err := r.prepare(ctx, fresh); err != nil {
			return nil, err
		}
		e.experiment = fresh
	}
	return e.experiment, nil
}

// Boards names the square tables with a few coded builds.
func (e *Engine) Boards(ctx context.Context) (boards []export.Board, err error) {
	x, err := e.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := x.findSquares(ctx); err != nil {
		return nil, err
	}
	if len(x.squares) == 0 {
		return nil, x.doubtBuild(ctx, 0)
	}
	firstOf := func(u squareUse) int {
		return u.grid.entries[slices.IndexFunc(u.grid.entries, func(place int) bool { return place >= 0 })]
	}
	uses := slices.DeleteFunc(slices.Clone(x.squares), func(u squareUse) bool { return u.subject >= passedPawn || u.isByFile() })
	slices.SortStableFunc(uses, func(a, b squareUse) int { return cmp.Or(firstOf(a)-firstOf(b), int(a.color)-int(b.color)) })
	for _, group := range groupBy(uses, func(u squareUse) any { return u.grid }) {
		n := x.set.Numbers[firstOf(group[0])]
		b := export.Board{File: n.File, Line: n.Line, Size: len(group[0].grid.entries)}
		for _, u := range group {
			b.Uses = append(b.Uses, u.describe(n.Half != numbers.Whole))
		}
		if n.Half != numbers.Second {
			boards = append(boards, b)
		}
	}
	return boards, nil
}

// isByFile reports whether the entries run up a file and not along a rank, which no profile can say.
func (u *squareUse) isByFile() bool {
	const b2, b3 = 9, 17
	return max(u.layout[b3]-u.layout[b2], u.layout[b2]-u.layout[b3]) == 1
}

func (u *squareUse) describe(pairs bool) export.BoardUse {
	const counts = 0.4 // of its strength, from which it counts in a phase
	first := board.Square(0)
	for s := range board.Square(squares) {
		if u.layout[s] >= 0 && (u.layout[first] < 0 || u.layout[s] < u.layout[first]) {
			first = s
		}
	}
	return export.BoardUse{
		Color: u.color, Kind: board.Pawn + board.Kind(u.subject), First: board.NewSquare(first.File(), first.Rank()/4*7),
		Middlegame: math.Abs(u.worth[0]) > counts*u.strength(), Endgame: math.Abs(u.worth[1]) > counts*u.strength(),
		Pairs: pairs, Negated: u.worth[0]+u.worth[1] < 0,
	}
}

// Check adds a random code to each array of a profile, builds once, and compares
// what each should do to the scores with what the engine shows.
func (e *Engine) Check(ctx context.Context, profile *export.Profile) (doubts []string, err error) {
	x, err := e.prepare(ctx)
	if err != nil {
		return nil, err
	}
	x.profile = &description{profile: profile, sources: e.job.sources, set: x.set}
	if _, err := x.profile.version(x.set.Values()); err != nil {
		return nil, err
	}
	var claims []claim
	var moves []move
	random := rand.New(rand.NewPCG(1, 1))
	for _, table := range groupBy(x.candidates, func(i int) any { return cmp.Or(x.set.Numbers[i].Table, x.set.Numbers[i].Name) }) {
		var cells []cell
		for _, place := range table {
			cells = append(cells, cell{place})
		}
		p := planner{x.set.Numbers}.newProbe("code", cells, func(int) float64 { return float64((codeSize/2 + random.IntN(codeSize)) * (2*random.IntN(2) - 1)) })
		if x.hear(ctx, p, x.newMeasurement(p.all())) {
			claims, moves = append(claims, claim{probe: p}), append(moves, p.all()...)
		}
	}
	if len(claims) == 0 {
		return nil, ctx.Err()
	}
	x.show("Checking the profile against the engine")
	m, err := x.try(ctx, moves, x.size)
	if err != nil {
		return nil, err
	}
	if m.Broke != "" {
		return []string{"a small change to the profile's arrays " + m.Broke + ", so one of them holds no weights"}, nil
	}
	x.hasEffect = m.moved() > 0
	if err := x.doubtBuild(ctx, 0); err != nil {
		return nil, err
	}
	for i, v := range judge(claims, slices.Repeat([]float64{1}, len(claims)), m.Change, middlegameShares(x.samples[:x.size])) {
		n := x.set.Numbers[claims[i].cells[0][0]]
		if v == disproportional {
			doubts = append(doubts, fmt.Sprintf("%s:%d: the engine does not use %s as the profile says; check its piece, its phase, its sign and which way up it is",
				n.File, n.Line, x.nameOf(claims[i].probe)))
		}
	}
	return doubts, nil
}

// Prove plays patched files against the original, at equal time.
func (e *Engine) Prove(ctx context.Context, files []export.File) (match.Proof, error) {
	r, edits := e.job, player.Edits{}
	for _, f := range files {
		edits[f.Path] = f.Content
	}
	patched, err := r.build(ctx, r.workspace.BuildWhole, edits)
	if err != nil {
		return match.Proof{}, fmt.Errorf("with the new tables: %w", err)
	}
	patched.Name, r.origin = "patched", time.Now()
	t, err := r.newTrial(ctx)
	if err != nil {
		return match.Proof{}, err
	}
	proof, _, err := t.gate(r.at(1), "Against the original").Confirm(ctx, t.inMatch(r.original), t.inMatch(patched), selfplay.Openings{Seed: r.run.Seed})
	return proof, err
}
