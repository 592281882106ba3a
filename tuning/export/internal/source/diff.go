package source

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/internal/sys/textfile"
)

// Diff returns the changes as a unified diff, or "" if there are none.
func (f *File) Diff() string {
	const context = 2
	before, after := lines(f.raw), lines(f.Bytes())
	count := min(len(before), len(after)) // the same, as no change adds a line
	differs := func(from, to int) bool {
		for i := from; i < min(to, count); i++ {
			if before[i] != after[i] {
				return true
			}
		}
		return false
	}
	var out strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			out.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	for i := 0; i < count; i++ {
		if !differs(i, i+1) {
			continue
		}
		if out.Len() == 0 {
			fmt.Fprintf(&out, "--- %s\n+++ %[1]s\n", f.Path)
		}
		last := i
		for differs(last+1, last+2+2*context) {
			last++
		}
		from, to := max(i-context, 0), min(last+1+context, count)
		fmt.Fprintf(&out, "@@ -%d,%d +%[1]d,%[2]d @@\n", from+1, to-from)
		for i = from; i < to; {
			run := i
			for run < to && differs(run, run+1) {
				run++
			}
			write("-", before[i:run])
			write("+", after[i:run])
			i = min(run+1, to)
			write(" ", before[run:i])
		}
	}
	return out.String()
}

// lines decodes content for display. What is not text is shown as it is.
func lines(content []byte) (lines []string) {
	if r, err := textfile.NewReader(bytes.NewReader(content)); err == nil {
		defer r.Close()
		if text, err := io.ReadAll(r); err == nil {
			content = text
		}
	}
	for line := range strings.Lines(string(content)) {
		lines = append(lines, line)
	}
	return lines
}
