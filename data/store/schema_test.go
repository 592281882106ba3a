package store

import (
	"fmt"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/farsight/farsight/internal/testkit"
)

// laterSchema is today's schema with a further version for each script.
func laterSchema(scripts ...string) (files fstest.MapFS, today int) {
	files, today = fstest.MapFS{}, len(testkit.Must(loadSchema(schemaFiles)))
	for _, name := range testkit.Must(fs.Glob(schemaFiles, "schema/*")) {
		files[name] = &fstest.MapFile{Data: testkit.Must(schemaFiles.ReadFile(name))}
	}
	for i, script := range scripts {
		files[fmt.Sprintf("schema/%d-test.sql", today+1+i)] = &fstest.MapFile{Data: []byte(script)}
	}
	return files, today
}

func TestMigration(t *testing.T) {
	db, ctx := openWithRun(t), t.Context()
	check(t, addGames(db, sampleGames(3)...))
	check(t, db.Close())
	const addColumn = `ALTER TABLE games ADD COLUMN moves_made INTEGER`

	// A step that fails takes back the steps before it.
	broken, today := laterSchema(addColumn, `UPDATE nowhere SET x = 1`)
	_, err := open(ctx, db.path, ReadWrite, broken, lockPatience)
	wantError(t, err, fmt.Sprint("upgrading to version ", today+2))
	check(t, openAt(t, db.path, ReadWrite).Close())

	later, _ := laterSchema(addColumn, `UPDATE games SET moves_made = plies`)
	for _, mode := range []Mode{ReadOnly, ReadWrite, Create} { // the last finds nothing left to do
		upgraded := testkit.Must(open(ctx, db.path, mode, later, lockPatience))
		filled := testkit.Must(queryAll(ctx, upgraded, scanValue[int], `SELECT count(*) FROM games WHERE moves_made = plies`))
		if games := readGames(t, upgraded, Filter{}); len(games) != 3 || filled[0] != 3 {
			t.Errorf("%d games remain, and %d were upgraded", len(games), filled[0])
		}
		check(t, upgraded.Close())
	}
	check(t, os.Remove(fmt.Sprintf("%s.v%d.bak", db.path, today)))
	wantRefusal(t, db.path, fmt.Sprintf("has version %d, and this Farsight knows only up to %d; use a newer", today+2, today))
}

// SQLite changes a column by copying its table and dropping the old one, which
// must not delete the rows that refer to it.
func TestAMigrationCanRebuildATable(t *testing.T) {
	db, ctx := openWithRun(t), t.Context()
	check(t, addGames(db, sampleGames(3)...))
	check(t, db.MarkScanned(ctx, "scan", 1))
	check(t, db.Close())

	orphaning, _ := laterSchema(`DELETE FROM runs`)
	_, err := open(ctx, db.path, ReadWrite, orphaning, lockPatience)
	wantError(t, err, "refer to nothing")

	rebuilding, _ := laterSchema(`CREATE TABLE old AS SELECT id FROM games; DROP TABLE games;
		CREATE TABLE games (id INTEGER PRIMARY KEY); INSERT INTO games SELECT id FROM old; DROP TABLE old`)
	upgraded := testkit.Must(open(ctx, db.path, ReadWrite, rebuilding, lockPatience))
	defer upgraded.Close()
	if marks := testkit.Must(queryAll(ctx, upgraded, scanValue[int], `SELECT game FROM scanned_games`)); len(marks) != 1 {
		t.Errorf("%d marks remain", len(marks))
	}
	wantError(t, upgraded.MarkScanned(ctx, "scan", 99), "FOREIGN KEY")
}
