package improve

import (
	"encoding/gob"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/sys/atomicfile"
)

// A measurement is what one build did to the scores. Its fields are exported for the notebook's file.
type measurement struct {
	// Moves are the changes that were built, by the numbers' names.
	Moves map[string]float64
	// Broke says why the build failed or the engine did, if so.
	Broke string
	// Change is that of each sample's score. Flipped is that with the colours exchanged,
	// and is kept only if it is not simply the opposite.
	Change, Flipped []int16
	// Checks says of each half whether scores follow it in proportion.
	Checks [2]verdict
	// Hearsay marks one that was not made with this very source: the author has edited
	// it since, or a profile supplied it. If it fails its check, it is made anew.
	Hearsay bool
}

type verdict uint8

const (
	unchecked verdict = iota
	doubted           // in a large group
	unclear           // in a small one, whose others may have drowned it
	proportional
	disproportional
)

// moved counts the samples whose score changed.
func (m *measurement) moved() (n int) {
	for _, change := range m.Change {
		if change != 0 {
			n++
		}
	}
	return n
}

// A notebook keeps samples and measurements from run to run, in a file that can be deleted at any time.
type notebook struct {
	path    string // "" keeps nothing
	seed    uint64 // of the samples
	samples []sample

	mutex        sync.Mutex
	measurements map[string]*measurement // by a probe's key
	source       string                  // the digest of what they were checked with
}

type notebookFile struct {
	Seed         uint64
	Source       string
	Samples      []storedSample
	Measurements map[string]*measurement
}

type storedSample struct {
	FEN, Capture string
	Label        float32
	Group        int64
}

// openNotebook begins an empty one if the file is missing or damaged, which costs only time.
func openNotebook(path string, seed uint64) *notebook {
	empty := &notebook{path: path, seed: seed, measurements: map[string]*measurement{}}
	file, err := os.Open(path)
	if err != nil {
		return empty
	}
	defer file.Close()
	stored := notebookFile{Measurements: map[string]*measurement{}}
	if gob.NewDecoder(file).Decode(&stored) != nil {
		return empty
	}
	n := &notebook{path: path, seed: stored.Seed, source: stored.Source, measurements: stored.Measurements}
	for _, s := range stored.Samples {
		p, err := board.ParseFEN(s.FEN)
		if err != nil {
			return empty
		}
		capture, err := p.ParseMove(s.Capture)
		if err != nil {
			return empty
		}
		n.samples = append(n.samples, sample{bait{p, capture}, s.Label, s.Group})
	}
	return n
}

// noteSource makes hearsay of all that was measured with another source. What was structure stays so.
func (n *notebook) noteSource(digest string) {
	for _, m := range n.measurements {
		if n.source != digest && !slices.Contains(m.Checks[:], disproportional) {
			m.Hearsay, m.Checks = true, [2]verdict{}
		}
	}
	n.source = digest
}

func (n *notebook) get(key string) *measurement {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.measurements[key]
}

// put with nil forgets a measurement.
func (n *notebook) put(key string, m *measurement) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.measurements[key] = m
	if m == nil {
		delete(n.measurements, key)
	}
}

// save must not be called while measurements are being made.
func (n *notebook) save() error {
	if n.path == "" {
		return nil
	}
	stored := notebookFile{Seed: n.seed, Source: n.source, Measurements: n.measurements}
	for i := range n.samples {
		s := &n.samples[i]
		stored.Samples = append(stored.Samples, storedSample{s.position.FEN(), s.capture.String(), s.label, s.group})
	}
	if err := os.MkdirAll(filepath.Dir(n.path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(n.path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(stored) })
}
