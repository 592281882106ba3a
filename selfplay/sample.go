package selfplay

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// sampleBytes is some 70,000 positions. OpenBench waits 15 seconds for an opening, which
// is too short to check each of the millions in its larger books.
const sampleBytes = 4 << 20

// Sample returns a part of the book, which the seed chooses, if that is a large EPD
// file. Otherwise it returns nil, and the book is to be read whole.
func (r Genfens) Sample() (*openings.Book, error) { return r.sample(sampleBytes) }

func (r Genfens) sample(wanted int64) (*openings.Book, error) {
	info, err := os.Stat(r.Book)
	if err != nil || info.Size() <= wanted || !strings.EqualFold(filepath.Ext(r.Book), ".epd") {
		return nil, nil
	}
	file, err := textfile.Open(r.Book, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var kept bytes.Buffer
	random, lines := rand.New(rand.NewPCG(r.Seed, 0)), textfile.NewScanner(file)
	for lines.Scan() {
		if random.Int64N(info.Size()) < wanted {
			kept.Write(lines.Bytes())
		}
		kept.WriteByte('\n') // so that each line keeps its number
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", r.Book, lines.Line(), err)
	}
	return openings.Read(&kept, r.Book)
}
