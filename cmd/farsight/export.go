package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/export"
)

// exportFlags holds the job, and the flags that have no field in it.
type exportFlags struct {
	job              export.Job
	target, language string
	showProfile      bool
	refit            refitFlags
}

func exportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export [FILE...]",
		Short: "Write weights for another engine, or patch them into its source",
		Long: "Write weights, or what tune fitted to a trace, for another engine. A target is one of:\n" +
			"  a language, for every term:  " + strings.Join(export.Languages(), ", ") + "\n" +
			"  a ready profile:             " + strings.Join(export.Targets(), ", ") + "\n" +
			"  a profile file; --show-profile prints a ready one to start from.\n" +
			"--refit fits the target's own model to the files, or to the database's games if none is named.\n" +
			"With --patch, it starts from the tables that it finds, unless --weights is given.",
		Example: "  farsight export --target pesto --out tables.h\n  farsight export --target sunfish --refit --patch sunfish.py",
		RunE:    f.execute,
	}
	flags, job := cmd.Flags(), &f.job
	weightsFlag(cmd, &job.Weights, "weights", "default", "the `WEIGHTS`, their stored id, or a model that tune fitted to a trace")
	targetFlag(cmd, &f.target, "a language, a ready profile or a profile `FILE` (default: the language of --out, or json)")
	flags.StringVar(&f.language, "language", "", "the `LANGUAGE` to write a profile's arrays in (default: that of --out, or the profile's)")
	flags.StringVar(&job.Style.Pack, "pack", "", "write pairs as `NAME`(mg, eg)")
	flags.StringVar(&job.Style.Unit, "package", "", "the `NAME` of the Go package, Java class or C++ namespace")
	outputFlag(cmd, &job.Out, "out", "", "the `FILE` to write (default: standard output, or the patched file itself)", "patch")
	flags.BoolVar(&f.showProfile, "show-profile", false, "print the target's profile")
	filesFlag(cmd, &job.Patch, "patch", "replace the tables in this source `FILE`; repeat it if they lie in several")
	markOutput(cmd, "patch", "out")
	flags.BoolVar(&job.DryRun, "dry-run", false, "show the difference, and write nothing")
	flags.BoolVar(&job.Force, "force", false, "patch even if the old tables do not look as the profile says")
	f.refit.add(cmd, job)
	return cmd
}

// chooseTarget settles the profile and the language.
func (f *exportFlags) chooseTarget() (err error) {
	job := &f.job
	named, asTarget := export.Language(f.language), export.Language(f.target)
	switch {
	case f.language != "" && named == "":
		return usagef("--language is %q, want one of %s", f.language, strings.Join(export.Languages(), ", "))
	case named != "" && asTarget != "" && named != asTarget:
		return usagef("--target and --language name different languages")
	}
	job.Style.Language = cmp.Or(named, asTarget, export.LanguageOf(job.Out))
	if f.target == "" || asTarget != "" {
		job.Style.Language = cmp.Or(job.Style.Language, "json")
		return nil
	}
	job.Profile, err = loadProfile(f.target)
	return err
}

// loadProfile returns a ready profile, in whatever case it is named, or that of a file.
func loadProfile(target string) (*export.Profile, error) {
	_, missing := os.Stat(target)
	if ready := strings.ToLower(target); missing != nil && slices.Contains(export.Targets(), ready) {
		target = ready
	}
	profile, err := export.LoadProfile(target)
	if err != nil && missing != nil {
		return nil, usageError{err}
	}
	return profile, err
}

// settle checks the flags and completes the job.
func (f *exportFlags) settle() error {
	job := &f.job
	if err := f.chooseTarget(); err != nil {
		return err
	}
	switch {
	case job.Weights == "":
		return usagef("--weights is empty")
	case f.showProfile && job.Profile == nil:
		return usagef("--show-profile needs a --target that has one, such as pesto; 'farsight weights read FILE...' drafts one for your source")
	case f.showProfile && len(job.Patch) > 0:
		return usagef("--show-profile cannot go with --patch")
	case len(job.Patch) == 0 && (job.DryRun || job.Force):
		return usagef("--dry-run and --force go with --patch")
	case len(job.Patch) > 1 && job.Out != "", len(job.Patch) > 0 && job.Out == "-":
		return usagef("with --patch, --out names a file for the patched copy of a single one")
	case job.Out == "-":
		job.Out = ""
	}
	return nil
}

func (f *exportFlags) execute(cmd *cobra.Command, files []string) error {
	if err := f.settle(); err != nil {
		return err
	}
	if f.showProfile {
		return f.printProfile(cmd)
	}
	if err := f.refit.settle(cmd, &f.job, files); err != nil {
		return err
	}
	stored, err := storedWeights(cmd, f.job.Weights)
	if f.job.Stored = stored; err != nil {
		return err
	}
	result, err := f.job.Run(cmd.Context())
	if err != nil {
		return err
	}
	if ext := filepath.Ext(f.job.Out); ext != "" && len(f.job.Patch) == 0 &&
		cmp.Or(f.language, export.Language(f.target), export.LanguageOf(f.job.Out)) == "" {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%s is the extension of no known language, so the file is in %s; --language chooses another",
			ext, cmp.Or(f.job.Style.Language, "that of the profile")))
	}
	return reportExport(cmd, result)
}

// reportExport keeps standard output for the text, if that went to no file.
func reportExport(cmd *cobra.Command, result *export.Report) error {
	for _, warning := range result.Warnings {
		warnf(cmd, "%s", warning)
	}
	if result.Source == "" {
		return printResult(cmd, result, result.Print)
	}
	result.Print(cmd.ErrOrStderr())
	return printResult(cmd, result, func(w io.Writer) { fmt.Fprint(w, result.Source) })
}

func (f *exportFlags) printProfile(cmd *cobra.Command) error {
	text := f.job.Profile.String()
	if f.job.Out == "" {
		return printResult(cmd, map[string]string{"profile": text}, func(w io.Writer) { fmt.Fprint(w, text) })
	}
	return writeOutput(cmd, f.job.Out, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

const (
	refitBlend = 0.5
	// The cut weights were made for another model, so they deserve less trust than in tune.
	refitRidge = tuning.DefaultRidge / 10
	// An engine's own tables suit its search and its other terms, which the fit does not see.
	ownRidge = tuning.DefaultRidge * 10
)

// refitFlags say what export --refit fits to.
type refitFlags struct {
	wanted     bool
	db         string
	readSource func([]string) (dataset.Source, error)
}

func (f *refitFlags) add(cmd *cobra.Command, job *export.Job) {
	flags := cmd.Flags()
	flags.BoolVar(&f.wanted, "refit", false, "fit the target's own terms again, instead of cutting the others off")
	dbFlag(cmd, &f.db)
	f.readSource = sourceFlags(cmd)
	flags.Float64Var(&job.Options.Blend, "blend", refitBlend, "the search score's `SHARE` of the label")
	flags.Float64Var(&job.Options.Ridge, "ridge", refitRidge, fmt.Sprintf("the `STRENGTH` of the pull toward the start; toward an engine's own tables it is %g unless given", ownRidge))
	flags.Float64Var(&job.Options.Holdout, "holdout", 0.1, "the `SHARE` of games held out")
	threadsFlag(cmd, &job.Threads)
}

// settle checks the flags, and gives the job its data if a refit is wanted.
func (f *refitFlags) settle(cmd *cobra.Command, job *export.Job, files []string) error {
	if name := firstChanged(cmd, "run", "last", "pov", "blend", "ridge", "holdout"); name != "" && !f.wanted {
		return usagef("--%s goes with --refit", name)
	}
	source, err := f.readSource(files)
	switch {
	case !f.wanted && len(files) > 0:
		return usagef("files are data for --refit; weights go after --weights, and source after --patch")
	case !f.wanted:
		return nil
	case job.Profile == nil:
		return usagef("--refit needs a --target with a profile, such as pesto, or one that 'farsight weights read FILE...' drafts; to fit every term, use 'farsight tune'")
	case job.Options.Check() != nil:
		return usageError{job.Options.Check()}
	}
	if len(job.Patch) > 0 && !cmd.Flags().Changed("weights") {
		if job.Weights = ""; !cmd.Flags().Changed("ridge") {
			job.Options.Ridge = ownRidge
		}
	}
	job.Feed = func(addExtra func(*board.Position, tuning.Label, float64) error) error {
		add := func(p *board.Position, label tuning.Label) error { return addExtra(p, label, 0) }
		load := func(db *store.DB) error {
			source.DB = db
			return source.Load(cmd.Context(), &dataset.Loader{Threads: job.Threads, Add: add})
		}
		if len(files) > 0 {
			return load(nil)
		}
		return withDB(cmd, f.db, store.ReadOnly, load)
	}
	return err
}
