package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	// threads is what every row that can use several gets, and what texel-tuner is built for.
	threads = 2
	million = 1e6
)

// call runs a farsight command, reads its JSON into result, and returns its peak memory in MB.
func (s *session) call(ctx context.Context, result any, args ...any) (float64, error) {
	var words []string
	for _, arg := range args {
		words = append(words, fmt.Sprint(arg))
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, s.farsight, append(words, "--json")...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, result)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", cmd, err, strings.TrimSpace(complaints.String()))
	}
	return peakMB(cmd.ProcessState), nil
}

// installed reports whether an engine is on the PATH, or where Debian puts it.
func installed(engine string) bool {
	_, onPath := exec.LookPath(engine)
	_, inGames := exec.LookPath(filepath.Join("/usr/games", engine))
	return onPath == nil || inGames == nil
}

func needCores() error {
	if runtime.NumCPU() < threads {
		return lack{fmt.Errorf("it takes %d cores", threads)}
	}
	return nil
}
