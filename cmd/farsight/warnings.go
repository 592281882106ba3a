package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
)

// watchDepth warns if an engine does not keep to its depth.
func watchDepth(cmd *cobra.Command, p *player.Player) {
	name := p.Label()
	p.Engine.OnWrongDepth = func(asked, reported int) {
		what := fmt.Sprint("depth ", reported)
		if reported == 0 {
			what = "no depth"
		}
		run.ReporterOf(cmd.Context()).Warnf(`%s seems to ignore "go depth": asked for depth %d, it reported %s; give it movetime instead`, name, asked, what)
	}
}
