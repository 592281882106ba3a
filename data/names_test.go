package data

import "testing"

func TestPlayers(t *testing.T) {
	for name, searches := range map[string]map[string]bool{
		"Carlsen,M":         {"magnus carlsen": true, "Carlsen, Magnus": true, "M. Carlsen": true, "arls": true, "Henrik Carlsen": false, "magnus": false},
		"Magnus Carlsen":    {"Carlsen,M": true, "carl mag": true, "Carlsen,H": false},
		"Hübner, Robert":    {"robert hubner": true, "HUEBNER": true, "Hu\u0308bner": true, "habner": false},
		"Huebner,R":         {"Hübner": true},
		"Đurić, Łukasz Øst": {"ost lukasz duric": true},
		"Карпов, Анатолий":  {"анатолий карпов": true, "Карпов, Борис": false},
		"O'Kelly":           {"okelly": true, "o’kelly": true},
		"Player 21":         {"player 2": true, "player 1": false, "2%": false, "_": false, ",": false},
		"Player 1":          {"player 12": false},
	} {
		for search, want := range searches {
			if got := NewName(search).Finds(NewName(name)); got != want {
				t.Errorf("%q finds %q: %v", search, name, got)
			}
		}
	}
}

func TestOpenings(t *testing.T) {
	for search, want := range map[string]bool{
		"d8": true, "D": true, "85": false, "exchange grunfeld": true, "Gruenfeld defence": true, "exchange d85": true, "sicilian exchange": false,
		`"Grünfeld Defense"`: true, `"Grünfeld"`: false, `"D85"`: false, `"`: false,
	} {
		if got := FindsOpening(search, "D85", "Grünfeld Defense: Exchange Variation"); got != want {
			t.Errorf("%s: %v", search, got)
		}
	}
	if !FindsOpening("kings indian", "E60", "King's Indian Defense") || !FindsOpening(`"E60"`, "E60", "") {
		t.Error("an apostrophe or a missing name hides an opening")
	}
}
