package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/improve"
	"github.com/farsight/farsight/tuning/tune"
)

// exportFlags holds the job, and the flags that have no field in it.
type exportFlags struct {
	job                       export.Job
	weights, target, language string
	showProfile               bool
	refit                     refitFlags
	build                     *buildFlags
	proveTime                 *time.Duration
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
			"With --patch, it starts from the tables that it finds, unless --weights is given.\n" +
			"A refit that raises the held-out loss is not written.\n" +
			"--patch needs --weights or --refit, and keeps each file that it changes as FILE.old.\n" +
			"With --build and --engine, it checks the profile against the engine, and writes only tables that win a match.",
		Example: "  farsight export --target pesto --out tables.h\n  farsight export --target sunfish --refit --patch sunfish.py",
		RunE:    f.execute,
	}
	flags, job := cmd.Flags(), &f.job
	weightsFlag(cmd, &f.weights, "weights", "default", "the `WEIGHTS`, their stored id, or a model that tune fitted to a trace")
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
	f.build = addBuildFlags(cmd)
	f.proveTime = timeFlag(cmd, "prove-time", tune.DefaultProveTime, "how long a patch plays against the original, with --engine")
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
	case f.weights == "":
		return usagef("--weights is empty")
	case f.showProfile && job.Profile == nil:
		return usagef("--show-profile needs a --target that has one, such as pesto; 'farsight weights read FILE...' drafts one for your source")
	case f.showProfile && len(job.Patch) > 0:
		return usagef("--show-profile cannot go with --patch")
	case len(job.Patch) == 0 && (job.DryRun || job.Force):
		return usagef("--dry-run and --force go with --patch")
	case len(job.Patch) == 0 && f.build.areGiven():
		return usagef("--build and --engine go with --patch")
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
	job := &f.job
	if err := f.refit.settle(cmd, job, files); err != nil {
		return err
	}
	switch named := cmd.Flags().Changed("weights"); {
	case named || len(job.Patch) == 0:
		weights, err := findSubject(cmd, f.weights)
		if err != nil {
			return err
		}
		job.Weights = &weights
	case job.Data == nil:
		return usagef("--patch replaces the engine's tables, so say with what: --refit fits them to games, and --weights puts others in their place. " +
			"Another engine's weights mostly play worse; 'farsight improve' keeps only a proved gain")
	case !cmd.Flags().Changed("ridge"):
		job.Options.Ridge = export.OwnRidge
	}
	if ext := filepath.Ext(job.Out); ext != "" && len(job.Patch) == 0 && cmp.Or(f.language, export.Language(f.target), export.LanguageOf(job.Out)) == "" {
		warnf(cmd, "%s is the extension of no known language, so the file is in %s; --language chooses another", ext, cmp.Or(job.Style.Language, "that of the profile"))
	}
	if cmd.Flags().Changed("prove-time") && !f.build.areGiven() {
		return usagef("--prove-time goes with --engine")
	}
	work := func() error {
		return withEngine(cmd, f.build, improve.Job{Patch: job.Patch, Time: *f.proveTime, Threads: job.Threads}, func(engine export.Engine) error {
			job.Engine = engine
			return reportExport(cmd)(job.Run(cmd.Context()))
		})
	}
	if job.Data == nil || len(files) > 0 {
		return work()
	}
	return withDB(cmd, f.refit.db, store.ReadOnly, func(db *store.DB) error {
		job.Data.DB = db
		return work()
	})
}

// reportExport is reporter for a job whose text takes standard output, if it went to no file.
func reportExport(cmd *cobra.Command) func(*export.Report, error) error {
	return func(result *export.Report, err error) error {
		if err != nil || result.Source == "" {
			return reporter(cmd)(result, err)
		}
		result.Print(cmd.ErrOrStderr())
		return printResult(cmd, result, func(w io.Writer) { fmt.Fprint(w, result.Source) })
	}
}

func (f *exportFlags) printProfile(cmd *cobra.Command) error {
	text := f.job.Profile.String()
	if f.job.Out != "" {
		if err := atomicfile.WriteDraft(f.job.Out, []byte(text)); err != nil || !wantsJSON(cmd) {
			return err
		}
	}
	return printResult(cmd, map[string]string{"profile": text}, func(w io.Writer) { fmt.Fprint(w, text) })
}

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
	flags.Float64Var(&job.Options.Blend, "blend", export.DefaultBlend, "the search score's `SHARE` of the label")
	flags.Float64Var(&job.Options.Ridge, "ridge", export.CutRidge, fmt.Sprintf("the `STRENGTH` of the pull toward the start; toward an engine's own tables it is %g unless given", export.OwnRidge))
	flags.Float64Var(&job.Options.Holdout, "holdout", export.DefaultHoldout, "the `SHARE` of games held out")
	threadsFlag(cmd, &job.Threads)
}

// settle checks the flags, and gives the job its data if a refit is wanted.
func (f *refitFlags) settle(cmd *cobra.Command, job *export.Job, files []string) error {
	if name := firstChanged(cmd, "run", "last", "pov", "filter", "blend", "ridge", "holdout"); name != "" && !f.wanted {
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
	job.Data = &source
	return err
}
