// Speed measures a built farsight binary, beside its peers where they are
// installed, and prints one table. `make bench` runs it, and CONTRIBUTING.md
// gives the method.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sizes says how much work each row does.
type sizes struct {
	rounds    int // of everything that is short enough to repeat
	depth     int
	moveTime  time.Duration // for search threads
	games     int           // for self-play threads
	suiteTime time.Duration
	copies    int     // of the reference file
	epochs    int     // that texel-tuner gets; it reports every hundredth
	loss      float64 // that it has by then on the reference file
	distinct  int     // self-play positions
	large     int     // positions, with repeats
}

var (
	fullSizes = sizes{
		rounds: 3, depth: 13, moveTime: 200 * time.Millisecond, games: 32, suiteTime: time.Second,
		copies: 16, epochs: 2000, loss: 0.082903, distinct: 1_000_000, large: 10_000_000,
	}
	trialSizes = sizes{
		rounds: 2, depth: 6, moveTime: 10 * time.Millisecond, games: 2, suiteTime: 3 * time.Millisecond,
		copies: 1, epochs: 500, loss: 0.084201, distinct: 10_000, large: 20_000,
	}
)

// session is one run of the program.
type session struct {
	sizes
	farsight, texelTuner string // programs
	corpus, db           string // inputs
	scratch              string // a folder that is removed afterwards

	played *positionFile // once a row has asked for self-play positions
	table  table
}

// row is a measurement that can be asked for by name. It adds its lines to the table.
type row struct {
	name    string
	measure func(*session, context.Context) error
}

var allRows = []row{
	{"nodes", (*session).nodes},
	{"threads", (*session).searchThreads},
	{"selfplay", (*session).selfplayThreads},
	{"suite", (*session).suite},
	{"reference", (*session).referenceFit},
	{"distinct", (*session).distinctFit},
	{"large", (*session).largeFit},
}

// lack is the error of a row that has no input. It is no failure.
type lack struct{ error }

func main() {
	var s session
	flag.StringVar(&s.farsight, "farsight", "./farsight", "the `binary` to measure")
	flag.StringVar(&s.texelTuner, "texel-tuner", os.Getenv("TEXEL_TUNER"), "a texel-tuner `binary`, set up as CONTRIBUTING.md says")
	flag.StringVar(&s.corpus, "corpus", os.Getenv("FARSIGHT_CORPUS"), "the `folder` of "+referenceFile+" and "+suiteFile)
	flag.StringVar(&s.db, "db", "", "a `database` of self-play games (default: play some)")
	names := flag.String("rows", "", "the `rows` to measure, of "+rowNames()+" (default: all)")
	trial := flag.Bool("trial", false, "do very little work, to check the set-up")
	flag.Parse()
	s.sizes = fullSizes
	if *trial {
		s.sizes = trialSizes
		s.table.notef("This is a trial: its figures mean little.")
	}
	rows, err := chooseRows(*names)
	if flag.NArg() > 0 {
		err = fmt.Errorf("%q is no flag; name rows with -rows", flag.Arg(0))
	}
	if err == nil {
		err = s.run(rows, os.Stdout, os.Stderr)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func rowNames() string {
	var names []string
	for _, r := range allRows {
		names = append(names, r.name)
	}
	return strings.Join(names, ",")
}

// chooseRows returns the rows in a list of names, or all if it is empty.
func chooseRows(list string) (rows []row, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		at := slices.IndexFunc(allRows, func(r row) bool { return r.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no row %q; the rows are %s", name, rowNames())
		}
		rows = append(rows, allRows[at])
	}
	if rows == nil {
		return allRows, nil
	}
	return rows, nil
}

// run measures the rows. It prints what it has even if some fail or it is interrupted.
func (s *session) run(rows []row, out, progress io.Writer) (failed error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if s.scratch, failed = os.MkdirTemp("", "farsight-speed-"); failed != nil {
		return failed
	}
	defer os.RemoveAll(s.scratch)
	defer s.table.write(out)
	for _, r := range rows {
		began := time.Now()
		fmt.Fprintf(progress, "%s... ", r.name)
		err := r.measure(s, ctx)
		fmt.Fprintf(progress, "%.0f s\n", time.Since(began).Seconds())
		if ctx.Err() != nil {
			return errors.Join(failed, errors.New("interrupted"))
		}
		if _, lacking := errors.AsType[lack](err); lacking {
			s.table.add(line{measure: r.name})
			s.table.notef("%s: not measured: %v.", r.name, err)
		} else if err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", r.name, err))
		}
	}
	return failed
}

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
