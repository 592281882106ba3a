package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/player"
)

// warningKey begins the keys of a command's annotations that hold the warnings
// for its report. Any thread may add one, under annotating.
const warningKey = "warning "

var annotating sync.Mutex

// watchDepth makes the report say so if an engine does not keep to its depth.
func watchDepth(cmd *cobra.Command, p *player.Player) {
	name := p.Label()
	p.Engine.OnWrongDepth = func(asked, reported int) {
		annotating.Lock()
		defer annotating.Unlock()
		if cmd.Annotations == nil {
			cmd.Annotations = map[string]string{}
		}
		what := fmt.Sprint("depth ", reported)
		if reported == 0 {
			what = "no depth"
		}
		cmd.Annotations[warningKey+name] = fmt.Sprintf(`%s seems to ignore "go depth": asked for depth %d, it reported %s; give it movetime instead`, name, asked, what)
	}
}

// takeWarnings returns the warnings that have not been shown yet.
func takeWarnings(cmd *cobra.Command) []string {
	annotating.Lock()
	defer annotating.Unlock()
	warnings := []string{}
	for key, text := range cmd.Annotations {
		if strings.HasPrefix(key, warningKey) {
			warnings = append(warnings, text)
			delete(cmd.Annotations, key)
		}
	}
	slices.Sort(warnings)
	return warnings
}
