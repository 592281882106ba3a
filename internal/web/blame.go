package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/horizon/blame"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const longestBlame = 120 // seconds, which leaves the fits room within maxJobTime

// blameChoice is what the form asks for.
type blameChoice struct {
	Weights, Referee   string
	Seconds, Positions int
}

// blameJob is a run of horizon blame.
type blameJob struct {
	*longJob[*blame.Report]
	choice   blameChoice
	weights  *eval.Weights
	command  string // that does the same
	reporter *run.Reporter
}

type blameStage struct {
	Share float64
	Text  string
}

type blameView struct {
	blameChoice
	Picker, Referees          weightsPicker
	MaxSeconds, MostPositions int
	// The rest is of the newest job. Stage is nil unless it is running.
	Blamed  blameChoice
	Command string
	Stage   *blameStage
	Failure error
	Refused bool // a start, because that job is running
	Report  *blame.Report
	Terms   []blamedTerm
}

type blamedTerm struct {
	blame.Suspect
	Meaning string
}

func readBlameChoice(f *form, usual blameChoice) blameChoice {
	return blameChoice{
		cmp.Or(f.text("weights"), usual.Weights), cmp.Or(f.text("referee"), usual.Referee),
		f.number("seconds", usual.Seconds, 1, longestBlame), f.number("positions", usual.Positions, 1, blame.UsualPositions),
	}
}

func usualBlame() blameChoice {
	return blameChoice{"default", "default", int(blame.UsualTime.Seconds()), blame.UsualPositions}
}

// blame shows the newest job, under the form for the next.
func (s *Server) blame(w http.ResponseWriter, r *http.Request) error { return s.showBlame(w, r, nil) }

func (s *Server) showBlame(w http.ResponseWriter, r *http.Request, fault error) error {
	ctx, f := r.Context(), readForm(r)
	var found store.Found
	db, err := s.library(ctx)
	if err == nil {
		found, err = db.finder.Find(ctx, store.Filter{Limit: 1}, nil)
	}
	if err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return err
	} else if found.Stored == 0 {
		return s.empty(w, "Blame", "There are no games to try weights on yet.", "selfplay --games 100")
	}
	view := blameView{Blamed: usualBlame(), MaxSeconds: longestBlame, MostPositions: blame.UsualPositions}
	if job := db.blamed.Load(); job != nil {
		view.show(job)
	}
	view.blameChoice, view.Refused = readBlameChoice(f, view.Blamed), f.Has("again")
	_, picker, err := s.pickWeights(ctx, f)
	if err != nil {
		return err
	}
	view.Picker, view.Referees = weightsPicker{picker.Options, view.Weights}, weightsPicker{picker.Options, view.Referee}
	alwaysFresh(w)
	return s.render(w, page{Title: "Blame", Section: "blame", Template: "blame", Script: "live", View: view, Fault: fault})
}

// show lists the terms at fault, and the first few others that are surely not right.
func (v *blameView) show(job *blameJob) {
	v.Blamed, v.Command = job.choice, job.command
	if !job.isDone() {
		v.Stage = new(blameStage)
		v.Stage.Share, v.Stage.Text = job.reporter.Status()
		return
	}
	if job.err != nil {
		v.Failure = job.err
		return
	}
	v.Report = job.result
	meanings := map[string]string{}
	for _, term := range job.weights.Terms() {
		meanings[term.Name] = term.Meaning
	}
	for _, term := range v.Report.Terms {
		if term.Fault || term.IsOff() && len(v.Terms) < shownTerms {
			v.Terms = append(v.Terms, blamedTerm{term, meanings[term.Name]})
		}
	}
}

// startBlame takes the form. Its subject is weights as they are stored, so the job has none to save.
func (s *Server) startBlame(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	choice := readBlameChoice(f, usualBlame())
	subject, subjectErr := s.readWeights(ctx, f, "weights")
	referee, refereeErr := s.readWeights(ctx, f, "referee")
	db, err := s.library(ctx)
	if err := cmp.Or(subjectErr, refereeErr, err); err != nil {
		return err
	}
	if running := db.blamed.Load(); running != nil && !running.isDone() {
		http.Redirect(w, r, f.With("again", "true"), http.StatusSeeOther)
		return nil
	}
	work := blame.Job{
		Subject: player.Player{Source: choice.Weights, Weights: subject.Weights, Limit: search.Limit{Nodes: blame.UsualNodes}},
		Referee: refereeOf(choice.Referee, referee.Weights, blame.UsualRefereeNodes), Draw: horizon.Draw{Seed: 1},
		Time: time.Duration(choice.Seconds) * time.Second, Positions: choice.Positions, Threads: 1, DBPath: s.config.Database,
	}
	job := &blameJob{choice: choice, weights: subject.Weights, command: report.ShellCommand("horizon", "blame", "--weights", choice.Weights,
		"--referee", choice.Referee, "--time", work.Time.String(), "--positions", fmt.Sprint(choice.Positions)) + s.dbFlag()}
	job.reporter = run.NewReporter(io.Discard)
	job.longJob, err = startLongJob(s, job.command, func(ctx context.Context) (*blame.Report, error) {
		return work.Run(run.WithReporter(ctx, job.reporter), db.DB)
	})
	if err != nil {
		return s.showBlame(w, r, err)
	}
	db.blamed.Store(job)
	http.Redirect(w, r, "/blame", http.StatusSeeOther)
	return nil
}

// stopBlame ends the running job, and leads back to the form as it was filled in.
func (s *Server) stopBlame(w http.ResponseWriter, r *http.Request) error {
	db, err := s.library(r.Context())
	if err != nil {
		return err
	}
	if job := db.blamed.Load(); job != nil {
		job.stop()
		<-job.done
	}
	http.Redirect(w, r, readForm(r).At("/blame"), http.StatusSeeOther)
	return nil
}

// drawBoard draws the position of the field fen, with an arrow for the first of any moves.
func drawBoard(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	game := f.game()
	if f.err != nil {
		return f.err
	}
	var arrows []report.Arrow
	if moves := game.Moves(); len(moves) > 0 {
		arrows = append(arrows, report.Arrow{Move: moves[0], Color: report.Red})
	}
	p := game.Start()
	return send(w, svgType, 0, func(out io.Writer) error {
		return report.WriteBoard(out, &p, fmt.Sprint(p.Turn(), " to move"), arrows...)
	})
}
