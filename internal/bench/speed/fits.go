package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// lossTolerance covers the six decimals in which the peer's losses are known.
const lossTolerance = 1e-6

// fit is one run of either tuner.
type fit struct {
	Positions   int     `json:"positions"`
	StartLoss   float64 `json:"start_loss"`
	Loss        float64 `json:"train_loss"`
	LoadSeconds float64 `json:"load_seconds"`
	FitSeconds  float64 `json:"fit_seconds"`
	peakMB      float64
}

func (s *session) tune(ctx context.Context, args ...any) (result fit, err error) {
	shared := []any{"tune", "--holdout", 0, "--pov", "white", "--filter=false", "--threads", threads, "--out", filepath.Join(s.scratch, "tuned.json")}
	result.peakMB, err = s.call(ctx, &result, append(shared, args...)...)
	return result, err
}

// tuneTables fits texel-tuner's model some number of times, down to a loss, or to the end if that is 0.
func (s *session) tuneTables(ctx context.Context, path string, loss float64, rounds int) (fits []fit, err error) {
	for range rounds {
		result, err := s.tune(ctx, path, "--terms", "material,psqt", "--from", "zero", "--k", 2.5, "--ridge", 0, "--stop-at", loss)
		if err != nil {
			return nil, err
		}
		fits = append(fits, result)
	}
	return fits, nil
}

// peerFit returns one run of texel-tuner, or none if there is no such program.
func (s *session) peerFit(ctx context.Context, path string) ([]fit, error) {
	program, err := exec.LookPath(s.texelTuner)
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		s.table.notef("The fits have no peer, since TEXEL_TUNER is %q, which names no program.", s.texelTuner)
		return nil, nil
	}
	result, err := s.runTexel(ctx, program, path)
	return []fit{result}, err
}

// referenceFit runs the peer once, since it is slow, between Farsight's rounds.
func (s *session) referenceFit(ctx context.Context) error {
	source, err := s.inCorpus(referenceFile)
	if err != nil {
		return err
	}
	path := filepath.Join(s.scratch, "reference.book")
	if err := rewrite(path, source, func(w *bufio.Writer, r io.Reader) error { return repeat(w, r, s.copies) }); err != nil {
		return err
	}
	before, err := s.tuneTables(ctx, path, s.loss, s.rounds/2)
	if err != nil {
		return err
	}
	peer, err := s.peerFit(ctx, path)
	if err != nil {
		return err
	}
	after, err := s.tuneTables(ctx, path, s.loss, s.rounds-len(before))
	if err != nil {
		return err
	}
	return s.table.addRace("Reference", s.loss, append(before, after...), peer)
}

// distinctFit runs the peer first, since its loss is the one to reach.
func (s *session) distinctFit(ctx context.Context) error {
	file, err := s.selfplayPositions(ctx)
	if err != nil {
		return err
	}
	peer, err := s.peerFit(ctx, file.path)
	if err != nil {
		return err
	}
	loss := 0.0
	if peer != nil {
		loss = peer[0].Loss
	}
	own, err := s.tuneTables(ctx, file.path, loss, s.rounds)
	if err != nil {
		return err
	}
	return s.table.addRace("Self-play", loss, own, peer)
}

func (s *session) largeFit(ctx context.Context) error {
	file, err := s.selfplayPositions(ctx)
	if err != nil {
		return err
	}
	copies := (s.large + file.count - 1) / file.count
	own, err := s.tune(ctx, append(slices.Repeat([]any{file.path}, copies), "--from", "material")...)
	if err != nil {
		return err
	}
	s.table.addFits(fmt.Sprintf("All terms, %d x %d positions", copies, file.count), []fit{own}, nil)
	return nil
}

// addRace adds fits that were to reach a loss, or to converge if it is 0. It
// refuses a peer that did other work, and gives no ratio for a loss that was missed.
func (t *table) addRace(name string, loss float64, own, peer []fit) error {
	ours := own[0] // fits are repeatable
	for _, p := range peer {
		if p.Positions != ours.Positions || math.Abs(p.StartLoss-ours.StartLoss) > lossTolerance || math.Abs(p.Loss-loss) > lossTolerance {
			return fmt.Errorf("%s took %d positions from a loss of %.6f to %.6f, want %d from %.6f to %.6f; set it up as CONTRIBUTING.md says",
				peerTuner, p.Positions, p.StartLoss, p.Loss, ours.Positions, ours.StartLoss, loss)
		}
	}
	if loss == 0 {
		loss = ours.Loss
	} else if ours.Loss > loss {
		t.notef("%s: Farsight ended at a loss of %.7f, short of %.7f, so the times are not compared.", name, ours.Loss, loss)
		for _, p := range peer {
			t.notef("%s: %s took %.1f s to load, %.1f s to fit, and %.0f MB.", name, peerTuner, p.LoadSeconds, p.FitSeconds, p.peakMB)
		}
		loss, peer = ours.Loss, nil
	}
	t.addFits(fmt.Sprintf("%s, %d positions, to %.6f", name, ours.Positions, loss), own, peer)
	return nil
}

func (t *table) addFits(title string, own, peer []fit) {
	add := func(l line, figure func(fit) float64) {
		for _, f := range own {
			l.own = append(l.own, figure(f))
		}
		for _, f := range peer {
			l.peer = append(l.peer, figure(f))
		}
		l.peerName = peerTuner
		t.add(l)
	}
	seconds := func(measure string) line { return line{measure: measure, decimals: 2, sooner: true} }
	add(seconds(title+": fit seconds"), func(f fit) float64 { return f.FitSeconds })
	add(seconds("  load seconds"), func(f fit) float64 { return f.LoadSeconds })
	add(seconds("  both"), func(f fit) float64 { return f.LoadSeconds + f.FitSeconds })
	add(line{measure: "  peak MB"}, func(f fit) float64 { return f.peakMB })
}

const peerTuner = "texel-tuner"

// runTexel lets texel-tuner fit a file of the scratch folder for the session's epochs.
func (s *session) runTexel(ctx context.Context, program, path string) (fit, error) {
	// A source is a file, 0 for labels that are White's, and 0 for all of its lines.
	const sources = "sources.csv"
	if err := os.WriteFile(filepath.Join(s.scratch, sources), []byte(filepath.Base(path)+",0,0\n"), 0o600); err != nil {
		return fit{}, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, program, sources)
	cmd.Dir, cmd.Stderr = s.scratch, os.Stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return fit{}, err
	}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return fit{}, err
	}
	result, err := readTexel(out, s.epochs, func() float64 { return time.Since(began).Seconds() })
	stop() // it has no flag for the number of epochs
	_ = cmd.Wait()
	if err != nil {
		return fit{}, fmt.Errorf("%s: %w", program, err)
	}
	result.peakMB = peakMB(cmd.ProcessState)
	return result, nil
}

// readTexel reads texel-tuner's output as it comes, up to its report of an
// epoch. Loading is timed by the clock, and fitting by the tuner's own count of
// epochs a second. A line can have 64 KiB.
func readTexel(r io.Reader, lastEpoch int, clock func() float64) (result fit, err error) {
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		var elapsed, epoch int
		var rate float64
		scan := func(format string, to ...any) bool {
			_, err := fmt.Sscanf(lines.Text(), format, to...)
			return err == nil
		}
		switch {
		case strings.HasPrefix(lines.Text(), "Data loading complete"):
			result.LoadSeconds = clock()
		case scan("Total positions: %d", &result.Positions), scan("Initial error = %g", &result.StartLoss):
		case scan("[%ds] Epoch %d (%g eps), error %g,", &elapsed, &epoch, &rate, &result.Loss) && epoch == lastEpoch && rate > 0:
			result.FitSeconds = float64(epoch) / rate
			return result, nil
		}
	}
	return fit{}, cmp.Or(lines.Err(), fmt.Errorf("its output ends before epoch %d", lastEpoch))
}
