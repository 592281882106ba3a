package transfer

import (
	"path/filepath"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func BenchmarkImport(b *testing.B) {
	job := Import{Paths: []string{testkit.Corpus(b, "Carlsen.pgn")}}
	for b.Loop() {
		if _, err := job.Run(b.Context(), filepath.Join(b.TempDir(), "games.db")); err != nil {
			b.Fatal(err)
		}
	}
}
