package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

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
