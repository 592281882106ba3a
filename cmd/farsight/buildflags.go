package main

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/player"
)

// buildFlags holds --build and --engine, which say how another engine is made from its source.
type buildFlags struct {
	command player.BuildCommand
	engine  string
}

func addBuildFlags(cmd *cobra.Command) *buildFlags {
	f := new(buildFlags)
	cmd.Flags().StringVar((*string)(&f.command), "build", "", "the shell `COMMAND` that builds the engine, in a copy (default: none is needed)")
	cmd.Flags().StringVar(&f.engine, "engine", "", "the `PATH` or command of the built engine, then any ,hash=MB or ,option.NAME=VALUE")
	return f
}

func (f *buildFlags) areGiven() bool { return f.command != "" || f.engine != "" }

// readEngine returns the player that a build makes. Needer names what cannot do without one.
func (f *buildFlags) readEngine(needer string) (player.Player, error) {
	if f.engine == "" {
		return player.Player{}, usagef("%s needs --engine, and --build unless the engine is a script, as in --build make --engine ./mine", needer)
	}
	engine, err := player.Parse("uci:" + strings.TrimPrefix(f.engine, "uci:"))
	if err != nil {
		return engine, usageError{err}
	}
	return engine, nil
}

// patchedFile returns the file that FILE or FILE:FROM-TO names, for the guard.
func patchedFile(argument string) []string {
	return []string{regexp.MustCompile(`:[0-9]+(-[0-9]+)?$`).ReplaceAllString(argument, "")}
}

// parsePlayer reads a player that may be a revision of git.
func (f *buildFlags) parsePlayer(cmd *cobra.Command, text string) (player.Player, error) {
	if !player.IsRevision(text) {
		return parsePlayer(cmd, text)
	}
	engine, err := f.readEngine(text)
	if err != nil {
		return engine, err
	}
	if engine, err = player.ParseRevision(text, engine); err != nil {
		return engine, usageError{err}
	}
	return engine, guard(cmd, append(engine.ParameterFiles(), engine.Engine.Command...)...)
}
