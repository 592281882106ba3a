package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

// oldDumps are databases as released versions left them, with findings, runs and matches.
var oldDumps = map[string]int{"v1/database.sql": 1, "v2/database.sql": 2, "v2/training.sql": 2}

func restore(t *testing.T, dump string, more ...string) string {
	path := tempPath(t)
	raw := rawSQL(t, path)
	script := string(testkit.Must(os.ReadFile("../../cmd/farsight/testdata/" + dump)))
	testkit.Must(raw.Exec(script + strings.Join(more, ";") + "; PRAGMA journal_mode = WAL"))
	check(t, raw.Close())
	return path
}

// contents returns the rows of some tables and views as text.
func contents(t *testing.T, db *DB, names []string) map[string][]string {
	all := map[string][]string{}
	for _, name := range names {
		columns := testkit.Must(queryAll(t.Context(), db, scanValue[string], `SELECT name FROM pragma_table_info(?)`, name))
		row := `quote("` + strings.Join(columns, `") || ',' || quote("`) + `")`
		all[name] = append(columns, testkit.Must(queryAll(t.Context(), db, scanValue[string], "SELECT "+row+" FROM "+name+" ORDER BY 1"))...)
	}
	return all
}

func objectNames(t *testing.T, db *DB) []string {
	return testkit.Must(queryAll(t.Context(), db, scanValue[string], `SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'`))
}

func TestAReaderSeesWhatTheUpgradeGivesAndChangesNothing(t *testing.T) {
	for dump := range oldDumps {
		path, upgraded := restore(t, dump), openAt(t, restore(t, dump), ReadWrite)
		before, names := testkit.Must(os.ReadFile(path)), objectNames(t, upgraded)
		reader := openAt(t, path, ReadOnly)
		got, want := contents(t, reader, names), contents(t, upgraded, names)
		for _, name := range names {
			if !reflect.DeepEqual(got[name], want[name]) {
				t.Errorf("%s: a reader sees %s as\n%q\nand the upgrade gives\n%q", dump, name, got[name], want[name])
			}
		}
		copied := testkit.Must(queryAll(t.Context(), reader, scanValue[string], `SELECT name FROM sqlite_temp_schema WHERE name IN ('games', 'search_cache', 'weights')`))
		if len(copied) > 0 {
			t.Errorf("%s: a reader copies the large tables %v", dump, copied)
		}
		check(t, reader.Close())
		if !bytes.Equal(before, testkit.Must(os.ReadFile(path))) {
			t.Errorf("%s was changed by reading", dump)
		}
		wantFiles(t, filepath.Dir(path), "test.db")
	}
}

func TestAReaderLeavesTheLogOfAKilledOlderFarsight(t *testing.T) {
	live, path := restore(t, "v2/database.sql"), tempPath(t)
	testkit.Must(rawSQL(t, live).Exec(`INSERT INTO runs (id, kind, seed, settings) VALUES (9, 'train', '1', '{}')`))
	files := map[string][]byte{}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		files[suffix] = testkit.Must(os.ReadFile(live + suffix))
		check(t, os.WriteFile(path+suffix, files[suffix], 0o644))
	}
	reader := openAt(t, path, ReadOnly)
	testkit.Must(reader.Run(t.Context(), 9))
	check(t, reader.Close())
	for _, suffix := range []string{"", "-wal"} {
		if now, _ := os.ReadFile(path + suffix); !bytes.Equal(now, files[suffix]) {
			t.Errorf("test.db%s has changed", suffix)
		}
	}
	check(t, openAt(t, path, ReadWrite).Close())
	testkit.Must(openAt(t, path+".v2.bak", ReadOnly).Run(t.Context(), 9))
}

func TestAWriterKeepsTheOldDatabaseAndSaysSo(t *testing.T) {
	for dump, version := range oldDumps {
		path := restore(t, dump)
		check(t, os.Chmod(path, 0o600))
		earlier := fmt.Sprintf("%s.v%d.bak", path, version)
		check(t, os.WriteFile(earlier, []byte("an earlier copy"), 0o600))
		var said []string
		ctx := OnUpgrade(t.Context(), func(message string) { said = append(said, message) })
		for range 2 {
			check(t, testkit.Must(Open(ctx, path, ReadWrite)).Close())
		}
		backup := fmt.Sprintf("%s.v%d-2.bak", path, version)
		if len(said) != 1 || !strings.Contains(said[0], filepath.Base(backup)) || string(testkit.Must(os.ReadFile(earlier))) != "an earlier copy" {
			t.Fatalf("%s: it said %q", dump, said)
		}
		if mode, want := testkit.Must(os.Stat(backup)).Mode(), testkit.Must(os.Stat(path)).Mode(); mode != want {
			t.Errorf("the copy has the mode %v, want %v", mode, want)
		}
		kept, original := &DB{reader: &reader{pool: rawSQL(t, backup)}}, &DB{reader: &reader{pool: rawSQL(t, restore(t, dump))}}
		names := append(objectNames(t, original), "pragma_user_version", "pragma_application_id")
		if !reflect.DeepEqual(contents(t, kept, names), contents(t, original, names)) {
			t.Errorf("%s: the copy is not the old database", dump)
		}
	}
}

func TestAReaderOfAnOldDatabaseFollowsItsUpgrade(t *testing.T) {
	path := restore(t, "v2/database.sql")
	reader := openAt(t, path, ReadOnly)
	before := len(testkit.Must(reader.Runs(t.Context())))
	testkit.Must(openAt(t, path, ReadWrite).AddRun(t.Context(), SelfplayRun, 1, nil))
	if runs := testkit.Must(reader.Runs(t.Context())); len(runs) != before+1 {
		t.Errorf("it sees %d runs, after %d", len(runs), before)
	}
}

func TestNoRunKeepsItsBuildAndOnlyAnUnfinishedOneItsSources(t *testing.T) {
	const insert = `INSERT INTO runs (id, kind, seed, settings, state, finished) VALUES (%d, 'improve', '1',
		'{"build":"TOKEN=gone-for-good make","engine":"e"}', '{"rounds":[1],"best":[{"Content":"%s"}],"last":["gone-for-good"]}', %s)`
	path := restore(t, "v2/database.sql", fmt.Sprintf(insert, 8, "gone-for-good", "datetime()"), fmt.Sprintf(insert, 9, "needed-to-resume", "NULL"))
	db := openAt(t, path, ReadWrite)
	finished, unfinished := testkit.Must(db.Run(t.Context(), 8)), testkit.Must(db.Run(t.Context(), 9))
	got := string(testkit.Must(json.Marshal([]json.RawMessage{finished.Settings, finished.State})))
	if got != `[{"engine":"e"},{"rounds":[1]}]` || !bytes.Contains(unfinished.State, []byte("needed-to-resume")) {
		t.Errorf("the finished run has %s, and the other %s", got, unfinished.State)
	}
	check(t, db.Close())
	if bytes.Contains(testkit.Must(os.ReadFile(path)), []byte("gone-for-good")) {
		t.Error("the secret is still among the file's bytes")
	}
}

func TestNoUpgradeUnderAnOlderFarsight(t *testing.T) {
	path := restore(t, "v2/database.sql", `INSERT INTO runs (id, kind, seed, settings) VALUES (9, 'train', '1', '{}')`)
	claim := rawSQL(t, path+"-run9")
	testkit.Must(claim.Exec("BEGIN EXCLUSIVE"))
	_, err := Open(t.Context(), path, ReadWrite)
	wantError(t, err, "an older Farsight is working on run 9")
	check(t, claim.Close())
	openAt(t, path, ReadWrite)
}

func TestADatabaseOnANetworkHasNoWriteAheadLog(t *testing.T) {
	db := openWithRun(t)
	check(t, db.reader.close()) // a switch needs the file to itself, as it has on opening
	db.reader.pool = connectTo(db.path, "mode=rw", db.patience)
	check(t, db.setJournal(t.Context(), true))
	check(t, addGames(db, sampleGames(3)...))
	mode := testkit.Must(scanValue[string](rawSQL(t, db.path).QueryRow("PRAGMA journal_mode")))
	if games := readGames(t, openAt(t, db.path, ReadOnly), Filter{}); mode != "delete" || len(games) != 3 {
		t.Errorf("the journal mode is %q, and %d games were read", mode, len(games))
	}
	check(t, db.Close())
	wantFiles(t, filepath.Dir(db.path), "test.db")
}
