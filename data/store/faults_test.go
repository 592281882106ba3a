package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/testkit"
)

// closedDatabase returns the path of a database of ten games that nobody has open.
func closedDatabase(t *testing.T) string {
	db := openWithRun(t)
	check(t, errors.Join(addGames(db, sampleGames(10)...), db.Close()))
	return db.path
}

func wantFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	var names []string
	for _, entry := range testkit.Must(os.ReadDir(folder)) {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, want) {
		t.Errorf("the folder holds %q, want %q", names, want)
	}
}

// wantRefusal checks that no mode opens a file, changes it or leaves others beside it.
func wantRefusal(t *testing.T, path, message string) {
	t.Helper()
	before := testkit.Must(os.ReadFile(path))
	for _, mode := range []Mode{ReadOnly, ReadWrite, Create} {
		_, err := Open(t.Context(), path, mode)
		wantError(t, err, path, message)
	}
	if !bytes.Equal(before, testkit.Must(os.ReadFile(path))) {
		t.Errorf("a refused file was changed")
	}
	wantFiles(t, filepath.Dir(path), filepath.Base(path))
}

func TestMissingDatabase(t *testing.T) {
	folder := t.TempDir()
	for _, mode := range []Mode{ReadOnly, ReadWrite} {
		_, err := Open(t.Context(), filepath.Join(folder, "none.db"), mode)
		wantError(t, err, "none.db", "farsight train")
	}
	for path, want := range map[string]string{"": "empty", folder: "is a folder", filepath.Join(folder, "a", "b.db"): "does not exist"} {
		_, err := Open(t.Context(), path, Create)
		wantError(t, err, want)
	}
	wantFiles(t, folder)
}

func TestEmptyFileBecomesADatabase(t *testing.T) {
	path := tempPath(t)
	check(t, os.WriteFile(path, nil, 0o644))
	if _, err := Open(t.Context(), path, ReadOnly); !errors.Is(err, ErrNoDatabase) {
		t.Errorf("reading an empty file gave %v", err)
	}
	openAt(t, path, Create)
	if mode := testkit.Must(scanValue[string](rawSQL(t, path).QueryRow("PRAGMA journal_mode"))); mode != "wal" {
		t.Errorf("the journal mode is %q", mode)
	}
}

func TestForeignFiles(t *testing.T) {
	path := tempPath(t)
	check(t, os.WriteFile(path, []byte("[Event \"A PGN file\"]\n\n1. e4 *\n"), 0o644))
	wantRefusal(t, path, "not a Farsight database")
	for _, script := range []string{"CREATE TABLE games (x)", "PRAGMA application_id = 7; PRAGMA user_version = 1"} {
		path := tempPath(t)
		testkit.Must(rawSQL(t, path).Exec(script))
		wantRefusal(t, path, "not a Farsight database")
	}
}

func TestTruncatedDatabase(t *testing.T) {
	path := closedDatabase(t)
	size := fileSize(path)
	for _, cut := range []int64{size - 1, size - 512, size - 4096, size / 2, 4096, 100, 1} {
		check(t, os.Truncate(path, cut))
		wantRefusal(t, path, "truncated or damaged")
	}
}

func TestLockedDatabase(t *testing.T) {
	path := closedDatabase(t)
	other := rawSQL(t, path)
	testkit.Must(other.Exec("BEGIN IMMEDIATE"))
	if games := readGames(t, openAt(t, path, ReadOnly), Filter{}); len(games) != 10 {
		t.Errorf("a reader saw %d games", len(games))
	}
	db := testkit.Must(open(t.Context(), path, ReadWrite, schemaFiles, time.Millisecond))
	defer db.Close()
	wantError(t, addGames(db, sampleGame(10)), path, "locked by another program")
	testkit.Must(other.Exec("ROLLBACK"))
	check(t, addGames(db, sampleGame(10)))
}

func TestReaderNeitherWritesNorBlocks(t *testing.T) {
	path := closedDatabase(t)
	reader := openAt(t, path, ReadOnly)
	wantError(t, addGames(reader, sampleGame(10)), "reading only")
	rows := testkit.Must(reader.reader.pool.Query("SELECT id FROM games"))
	rows.Next()
	writer := testkit.Must(open(t.Context(), path, ReadWrite, schemaFiles, 0))
	check(t, errors.Join(addGames(writer, sampleGame(10)), writer.Close(), rows.Close(), reader.Close()))
	wantFiles(t, filepath.Dir(path), "test.db")
}

func TestFullDisk(t *testing.T) {
	db := openAt(t, closedDatabase(t), ReadWrite)
	testkit.Must(db.write.Exec("PRAGMA max_page_count = 1")) // which means no more than now
	wantError(t, addGames(db, sampleGames(200)...), "test.db", "the disk is full")
	if games := readGames(t, db, Filter{}); len(games) != 10 {
		t.Errorf("%d games remain, want 10", len(games))
	}
}

func TestOddPaths(t *testing.T) {
	for _, name := range []string{"a b?mode=ro#c%41 é♞.db", ":memory:", "file:x.db"} {
		folder := filepath.Join(t.TempDir(), "100% #1?")
		check(t, os.Mkdir(folder, 0o755))
		t.Chdir(folder)
		db := openAt(t, name, Create)
		testkit.Must(db.AddRun(t.Context(), TrainRun, 1, nil))
		check(t, errors.Join(addGames(db, sampleGame(0)), db.Close()))
		wantFiles(t, folder, name)
		if games := readGames(t, openAt(t, name, ReadOnly), Filter{}); len(games) != 1 {
			t.Errorf("%s holds %d games", name, len(games))
		}
	}
}
