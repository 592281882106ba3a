package web

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestASubjectThatIsNotFooledNeedsNoCure(t *testing.T) {
	s := newSite(t)
	s.fill(t)
	db := testkit.Must(sql.Open("sqlite3", s.path))
	defer db.Close()
	for _, fooled := range []bool{true, false} {
		testkit.Must(db.Exec(`UPDATE findings SET fooled = ?`, fooled))
		for _, c := range []struct {
			address, phrase string
			want            bool
		}{
			{"/horizon/1", `id="cures"`, fooled}, {"/horizon/1", "plays another move", !fooled}, {"/horizon", "a mistake made in a game", !fooled},
			{"/horizon?fooled=true", `href="/horizon/1"`, fooled}, {"/horizon?fooled=false", `href="/horizon/1"`, !fooled},
		} {
			if _, page := s.fetch(t, c.address); strings.Contains(page, c.phrase) != c.want {
				t.Errorf("fooled is %v, so %s having %q should be %v", fooled, c.address, c.phrase, c.want)
			}
		}
	}
}

func TestOnlyAMoveOfTheGameIsCalledPlayed(t *testing.T) {
	s := newSite(t)
	s.fill(t)
	db := testkit.Must(sql.Open("sqlite3", s.path))
	defer db.Close()
	for _, inGame := range []bool{true, false} {
		testkit.Must(db.Exec(`UPDATE findings SET fooled = true, stand_in = true, in_game = ?`, inGame))
		if _, page := s.fetch(t, "/horizon"); strings.Contains(page, "played, and fools") != inGame || strings.Contains(page, "not played") == inGame {
			t.Errorf("in_game is %v, and the page says otherwise", inGame)
		}
	}
}
