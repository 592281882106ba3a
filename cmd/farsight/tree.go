package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/lab"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/search/classic"
)

// treeFlags are the flags of the tree command.
type treeFlags struct {
	lab.Options
	branching, depth int
	file, draw, out  string
}

func treeCommand() *cobra.Command {
	var f treeFlags
	cmd := &cobra.Command{
		Use:   "tree [TREE]",
		Short: "Search a toy tree, and see what alpha-beta prunes",
		Long: "Tree searches a nested list of leaf values, or a seeded tree of a given branching and depth.\n" +
			"Max moves first. Moves are numbered from 1, in the order of the list.",
		Example: "  farsight tree '[[5,6],[2,7]]' --steps --draw text\n" +
			"  farsight tree --branching 3 --depth 3 --order best --out tree.svg",
		Args: cobra.ArbitraryArgs,
	}
	flags := cmd.Flags()
	fileFlag(cmd, &f.file, "file", "", "read the tree from `FILE`, or - for standard input")
	intFlag(cmd, &f.branching, "branching", 0, 1, lab.MaxLeaves, "make a tree with this many moves in each position")
	intFlag(cmd, &f.depth, "depth", 0, 1, lab.MaxTreeDepth, "make a tree this many plies deep")
	flags.Uint64Var(&f.Seed, "seed", 1, "the seed `N` of a made tree and of the random order")
	flags.StringVar((*string)(&f.Algorithm), "algo", string(classic.AlphaBeta), "the search, by `NAME`: minimax, negamax or alphabeta")
	flags.StringVar((*string)(&f.Order), "order", string(lab.AsGiven), "the `ORDER` of children: given, best, worst or random")
	flags.BoolVar(&f.MinFirst, "min", false, "let Min move first")
	flags.BoolVar(&f.Steps, "steps", false, "show each step with its alpha and beta")
	flags.StringVar(&f.draw, "draw", "", "draw the tree in a `FORMAT`: text, svg or dot")
	outputFlag(cmd, &f.out, "out", "", "write the drawing to `FILE`, whose ending can give the format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.chooseDrawing(cmd); err != nil {
			return err
		}
		tree, err := f.load(cmd, args)
		if err != nil {
			return err
		}
		study, err := lab.SearchTree(tree, f.Options)
		if err == nil && f.draw != "" {
			err = study.CheckSize()
		}
		if err != nil {
			return usageError{err}
		}
		return f.show(cmd, study)
	}
	return cmd
}

func (f *treeFlags) chooseDrawing(cmd *cobra.Command) error {
	if f.draw == "" && f.out != "" {
		byEnding := map[string]string{".svg": "svg", ".dot": "dot", ".gv": "dot", ".txt": "text"}
		if f.draw = byEnding[strings.ToLower(filepath.Ext(f.out))]; f.draw == "" {
			return usagef("cannot tell the format of %q; add --draw text, svg or dot", f.out)
		}
	}
	if f.out == "-" {
		f.out = ""
	}
	switch {
	case !slices.Contains([]string{"", "text", "svg", "dot"}, f.draw):
		return usagef("--draw is %q, want text, svg or dot", f.draw)
	case f.draw != "" && f.out == "" && (wantsJSON(cmd) || f.Steps && f.draw != "text"):
		return usagef("the drawing needs a file of its own here; add --out FILE")
	}
	return nil
}

func (f *treeFlags) load(cmd *cobra.Command, args []string) (*classic.Tree, error) {
	given, made := len(args) > 0, f.branching > 0 && f.depth > 0
	switch {
	case given && f.file == "" && f.branching+f.depth == 0:
		if text := strings.Join(args, " "); text != "-" { // the shell splits a list at its spaces
			return lab.ParseTree(text)
		}
	case !given && f.file == "" && made:
		tree, err := lab.UniformTree(f.branching, f.depth, f.Seed)
		if err != nil {
			return nil, usageError{err}
		}
		return tree, nil
	case given || f.file == "" || f.branching+f.depth > 0:
		return nil, usagef("give one of: a tree such as '[[5,6],[2,7]]', --file, or both --branching and --depth")
	}
	path := cmp.Or(f.file, "-")
	text, err := textfile.Open(path, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	defer text.Close()
	tree, err := lab.ReadTree(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", textfile.Name(path), err)
	}
	return tree, nil
}

// show prints the study. An SVG or DOT drawing without a file takes its place.
func (f *treeFlags) show(cmd *cobra.Command, study *lab.Study) error {
	draw := map[string]func(io.Writer){"text": study.WriteText, "svg": study.WriteSVG, "dot": study.WriteDOT}[f.draw]
	inline := f.draw == "text" && f.out == ""
	if draw != nil && !inline {
		if err := writeOutput(cmd, f.out, func(w io.Writer) error { draw(w); return nil }); err != nil || f.out == "" {
			return err
		}
	}
	return printResult(cmd, study, func(w io.Writer) {
		if f.Steps {
			study.WriteSteps(w)
			fmt.Fprintln(w)
		}
		if inline {
			draw(w)
			fmt.Fprintln(w)
		}
		study.WriteSummary(w)
	})
}
