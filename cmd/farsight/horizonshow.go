package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/player"
)

// showRefereeNodes is more than a scan can afford, since there is one position.
const showRefereeNodes = 300_000

type showOptions struct {
	db, move, svg string
	readSubject   func() (player.Player, error)
	readReferee   func() (horizon.Referee, error)
}

func horizonShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID|FEN",
		Short: "Explain a stored finding, or the subject's move in a position",
		Long: "Show the line that the subject expects beside the one that happens, its score at each depth, the motif,\n" +
			"the cause and the cures, with the commands that reproduce them. Given an ID and --move, a subject or a\n" +
			"referee, examine that position afresh.",
		Example: "  farsight horizon show 12 --svg blunder.svg\n" +
			`  farsight horizon show "6k1/5ppp/8/8/3n4/2p5/5PPP/2R3K1 w - -" --weights material --depth 2 --quiescence=false`,
		Args: cobra.ArbitraryArgs,
	}
	o := showOptions{readSubject: subjectFlags(cmd), readReferee: examinerFlags(cmd, showRefereeNodes)}
	dbFlag(cmd, &o.db)
	cmd.Flags().StringVar(&o.move, "move", "", "ask about this `MOVE` in place of the subject's own")
	outputFlag(cmd, &o.svg, "svg", "", "also draw the position with arrows in this `FILE`; - prints the drawing alone")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return usagef("give a FEN, or the id of a finding from 'farsight horizon list'")
		case o.svg == "-" && wantsJSON(cmd):
			return usagef("--svg - and --json both want standard output")
		}
		lesson, err := o.find(cmd, args)
		if err != nil {
			return err
		}
		if o.svg != "" {
			err := writeOutput(cmd, o.svg, lesson.WriteSVG)
			if err != nil || o.svg == "-" {
				return err
			}
		}
		return printResult(cmd, lesson, lesson.Print)
	}
	return cmd
}

func (o *showOptions) find(cmd *cobra.Command, args []string) (horizon.Lesson, error) {
	id, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil || len(args) > 1 {
		p, err := parsePosition(args)
		if err != nil {
			return horizon.Lesson{}, err
		}
		return o.examine(cmd, &p, board.NoMove)
	}
	var stored horizon.Lesson
	err = withDB(cmd, o.db, store.ReadOnly, func(db *store.DB) (err error) {
		stored, err = horizon.LoadLesson(cmd.Context(), db, id, o.db)
		return err
	})
	if err != nil || firstChanged(cmd, slices.Concat(subjectFlagNames, refereeFlagNames, []string{"move"})...) == "" {
		return stored, err
	}
	return o.examine(cmd, &stored.Position, stored.Played.Move)
}

func (o *showOptions) examine(cmd *cobra.Command, p *board.Position, move board.Move) (horizon.Lesson, error) {
	spec, err := o.readSubject()
	if err != nil {
		return horizon.Lesson{}, err
	}
	referee, err := o.readReferee()
	if err != nil {
		return horizon.Lesson{}, err
	}
	if cmd.Flags().Changed("move") {
		if move, err = p.ParseMove(o.move); err != nil {
			return horizon.Lesson{}, fmt.Errorf("--move %.20q: %w", o.move, err)
		}
	}
	if err := checkSwitches(referee, spec); err != nil {
		return horizon.Lesson{}, err
	}
	return horizon.NewLesson(cmd.Context(), referee, spec, p, move, o.db)
}
