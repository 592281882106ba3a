package eval_test

import (
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

// Each case is a position built for a term, with White's count of one of its
// weights. A count of 0 marks a near miss.
var termCases = []struct {
	label string
	count int
	fen   string
}{
	{"threat[to move,pawn,knight]", 1, "4k3/8/8/3n4/4P3/8/8/4K3 w - -"},
	{"threat[waiting,pawn,knight]", 1, "4k3/8/8/3n4/4P3/8/8/4K3 b - -"},
	{"threat[waiting,knight,rook]", 1, "4k3/8/8/3r4/8/2N5/8/3QK3 b - -"},
	{"threat[waiting,queen,rook]", 0, "4k3/8/8/3r4/8/2N5/8/3QK3 b - -"},
	{"threat[to move,king,pawn]", 1, "4k3/8/8/8/8/4p3/4K3/8 w - -"},
	{"hanging[to move,bishop]", 1, "4k3/8/8/b7/8/8/8/R6K w - -"},
	{"hanging[to move,bishop]", 0, "4k3/8/1p6/b7/8/8/8/R6K w - -"},
	{"threat_on_loose[to move,rook,bishop]", 1, "4k3/8/8/b7/8/8/8/R6K w - -"},
	{"threat_on_loose[to move,rook,bishop]", 0, "8/8/1k6/b7/8/8/8/R6K w - -"},
	{"threat_on_guarded[to move,rook,bishop]", 1, "4k3/8/1p6/b7/8/8/8/R6K w - -"},
	{"threat_on_guarded[to move,rook,bishop]", 0, "8/8/1k6/b7/8/8/8/R6K w - -"},
	{"threat_on_held[to move,pawn]", 1, "3r2k1/8/4p3/3p4/8/2N5/8/6K1 w - -"},
	{"threat_on_held[to move,pawn]", 0, "6k1/8/4p3/3p4/8/2N5/8/6K1 w - -"},
	{"attack[rook,pawn]", 1, "6k1/8/4p3/3p4/8/2N5/8/3R2K1 w - -"},
	{"fixed_target", 1, "6k1/8/8/3p4/3P4/2N5/8/6K1 w - -"},
	{"fixed_target", 0, "6k1/8/8/3p4/8/2N5/8/6K1 w - -"},
	{"knight_hunt[to move,rook]", 1, "6k1/8/8/3r4/8/8/4N3/6K1 w - -"},
	{"knight_hunt[to move,rook]", 0, "6k1/8/8/3r4/5P2/2P5/4N3/6K1 w - -"},
	{"slider_hunt[to move,rook,pawn]", 1, "6k1/p7/8/8/8/8/8/1R4K1 w - -"},
	{"slider_hunt[to move,rook,pawn]", 0, "6k1/p7/8/8/8/8/8/1R4K1 b - -"},
	{"slider_hunt[to move,bishop,king]", 1, "6k1/8/8/8/8/8/8/3B2K1 w - -"},
	{"outnumbered[to move]", 1, "3r2k1/8/8/3p4/8/2N5/8/3R2K1 w - -"},
	{"outnumbered[to move]", 0, "6k1/8/4p3/3p4/8/2N5/8/3R2K1 w - -"},
	{"double_threat[waiting]", 1, "6k1/8/8/2n1r3/3P4/8/8/6K1 b - -"},
	{"push_threat[to move]", 1, "6k1/8/8/3n4/8/8/4P3/6K1 w - -"},
	{"push_threat[to move]", 0, "6k1/8/8/3n1p2/8/8/4P3/6K1 w - -"},
	{"queen_hunt[to move,knight]", 2, "6k1/8/8/3q4/8/8/4N3/6K1 w - -"},
	{"loose_piece", 1, "6k1/8/8/n7/8/8/8/6K1 w - -"},
	{"loose_pawn", 1, "6k1/p4p2/8/8/8/8/8/6K1 w - -"},
	{"queen_tied", 1, "3q2k1/8/8/3p4/8/2N5/8/6K1 w - -"},
	{"queen_tied", 0, "3q2k1/8/4p3/3p4/8/2N5/8/6K1 w - -"},
	{"knight_fork[to move]", 1, "r3k3/8/8/1N6/8/8/8/4K3 w - -"},
	{"knight_fork[to move]", 0, "r2bk3/8/8/1N6/8/8/8/4K3 w - -"},
	{"trapped_piece[waiting,bishop]", 1, "6k1/8/8/8/8/1P6/bKP5/8 b - -"},
	{"trapped_piece[waiting,bishop]", 0, "6k1/8/8/8/8/8/bKP5/8 b - -"},
	{"stranded_knight", 1, "6k1/8/8/8/8/2K5/8/n7 w - -"},
	{"stranded_knight", 0, "6k1/8/8/8/8/3K4/8/n7 w - -"},

	{"pin_to_king[to move,knight]", 1, "4k3/8/2n5/1B6/8/8/8/4K3 w - -"},
	{"pin_to_king[to move,knight]", 0, "4k3/3p4/2n5/1B6/8/8/8/4K3 w - -"},
	{"pin_to_queen[waiting,knight]", 1, "3qk3/8/5n2/6B1/8/8/8/4K3 b - -"},
	{"pin_pressed[to move]", 1, "4k3/8/2n5/1B1P4/8/8/8/4K3 w - -"},
	{"discovered_check[to move,piece]", 1, "4k3/8/8/8/4N3/8/8/4R1K1 w - -"},
	{"discovered_check[to move,pawn]", 1, "7k/8/8/8/3P4/8/1B6/6K1 w - -"},
	{"discovered_check[to move,pawn]", 0, "4k3/8/8/8/4P3/8/8/4R1K1 w - -"},
	{"discovered_queen[to move,piece]", 1, "3q2k1/8/8/8/8/3B4/8/3R2K1 w - -"},

	{"shelter[b/g,3]", 1, "1k6/8/8/8/8/6P1/5P1P/6K1 w - -"},
	{"shelter_ahead[3]", 1, "1k6/8/8/8/8/6P1/5P1P/6K1 w - -"},
	{"storm[a/h,4]", 1, "1k6/8/8/8/7p/8/5PPP/6K1 w - -"},
	{"blocked_storm[3]", 1, "1k6/8/8/8/8/7p/5PPP/6K1 w - -"},
	{"king_file[b/g,enemy]", 1, "3k4/6p1/8/8/8/8/5P1P/6K1 w - -"},
	{"pawnless_wing", 1, "1k6/p7/8/8/8/8/3P4/6K1 w - -"},
	{"pawnless_wing", 0, "1k6/p7/8/8/8/8/4P3/6K1 w - -"},
	{"danger_enemy_rooks", 2, "rr4k1/8/8/8/8/8/8/Q3K3 w - -"},
	{"danger_king_place[4,b/g]", 1, "8/8/8/8/8/6k1/8/Q3K3 w - -"},
	{"any_safe_check[to move,rook]", 1, "6k1/5ppp/8/8/8/8/PP6/QK1RR3 w - -"},
	{"danger_shelter_rank[b/g,3]", 1, "6k1/5p1p/6p1/8/8/8/8/4K3 w - -"},
	{"danger_storm_rank[a/h,4]", 1, "6k1/5ppp/8/7P/8/8/8/4K3 w - -"},
	{"king_place_against[rook,2,b/g]", 1, "r3k3/8/8/8/8/8/6K1/8 w - -"},
	{"back_rank", 1, "6k1/5ppp/8/8/8/8/8/R3K3 w - -"},
	{"back_rank", 0, "6k1/5pp1/7p/8/8/8/8/R3K3 w - -"},
	{"check_in_hand[to move,queen]", 1, "6k1/5ppp/8/8/8/8/8/Q3K3 w - -"},
	{"danger_distance[knight]", -2, "4k3/8/8/3N4/8/8/8/4K3 w - -"},
	{"king_pawn_distance[own]", 4, "k7/8/8/8/8/8/7P/1K6 w - -"},
	{"king_target_distance", 4, "k7/8/7p/6p1/8/8/8/1K6 w - -"},
	{"castling_right[long]", 1, "4k3/8/8/8/8/8/8/R3K3 w Q -"},
	{"open_king", 7, "kq6/8/8/8/8/8/6PP/7K w - -"},
	{"flank_control", 5, "7k/8/8/8/8/8/PP6/QK4R1 w - -"},
	{"danger_base[with]", 1, "6k1/8/8/8/8/8/8/Q3K3 w - -"},
	{"no_attack", 1, "6k1/5ppp/8/6N1/8/8/8/4K3 w - -"},
	{"no_attack", 0, "6k1/5ppp/8/6N1/2B5/8/8/4K3 w - -"},
	{"danger_force[minor]", 2, "6k1/5ppp/8/6N1/2B5/8/8/4K3 w - -"},
	{"ring_twice", 1, "6k1/5ppp/8/6N1/2B5/8/8/4K3 w - -"},
	{"queen_check", 1, "6k1/5ppp/8/8/8/8/8/Q3K3 w - -"},
	{"contact_check[to move]", 0, "6k1/5ppp/8/8/8/3Q4/8/4K3 w - -"},
	{"contact_check[to move]", 1, "6k1/5ppp/8/6N1/8/3Q4/8/4K3 w - -"},
	{"ring_attacker[knight]", 1, "6k1/5ppp/8/6N1/8/8/8/4K3 w - -"},
	{"ring_attack[knight]", 2, "6k1/5ppp/8/6N1/8/8/PP6/QK6 w - -"},
	{"weak_ring", 2, "6k1/5ppp/8/6N1/8/8/PP6/QK6 w - -"},
	{"safe_check[to move,rook]", 1, "6k1/5ppp/8/8/8/8/PP6/QK1R4 w - -"},
	{"safe_check[to move,rook]", 0, "6k1/1n3ppp/8/8/8/8/PP6/QK1R4 w - -"},
	{"unsafe_check[rook]", 1, "6k1/1n3ppp/8/8/8/8/PP6/QK1R4 w - -"},
	{"danger_shelter[none]", 1, "6k1/5p1p/8/8/8/8/8/4K3 w - -"},
	{"danger_storm", 1, "6k1/5ppp/8/7P/8/8/8/4K3 w - -"},
	{"danger_shields", 1, "4k3/8/2n5/1B6/8/8/PP6/QK6 w - -"},
	{"danger_flank[attacker]", 5, "7k/8/8/8/8/8/PP6/QK4R1 w - -"},
	{"danger_defenders[knight]", 1, "6k1/8/5n2/8/8/8/PP6/QK6 w - -"},
	{"danger_flights[0]", 1, "6rk/6pp/8/8/8/8/PP6/QK6 w - -"},

	{"from_own_king[knight,4,1]", 1, "4k3/8/8/3N4/8/8/8/4K3 w - -"},
	{"from_own_king[knight,3,1]", -1, "4k3/8/8/3n4/8/8/8/4K3 w - -"},
	{"from_enemy_king[knight,-3,1]", 1, "4k3/8/8/3N4/8/8/8/4K3 w - -"},
	{"from_enemy_king[pawn,-5,5]", 1, "7k/8/8/8/8/8/P7/4K3 w - -"},
	{"from_enemy_king[pawn,2,0]", -1, "4k3/8/8/8/4K3/8/4p3/8 w - -"},
	{"pawn_by_king_wing[h3]", 1, "4k3/8/8/8/8/P7/8/1K6 w - -"},
	{"pawn_by_king_wing[a3]", 1, "4k3/8/8/8/8/P7/8/6K1 w - -"},
	{"king_mobility[2]", 1, "4k3/8/8/8/8/8/7r/3K4 w - -"},
	{"advances[rook,4]", 1, "4k3/8/8/8/R7/8/8/4K3 w - -"},
	{"pawn_pair[2,2,1]", 1, "4k3/8/8/8/8/2P5/P7/4K3 w - -"},
	{"pawn_pair[2,1,0]", 1, "4k3/8/8/8/8/8/PP6/4K3 w - -"},
	{"weak_pawn_against[knight,doubled]", 1, "4k2n/8/8/8/2P5/2P5/8/4K3 w - -"},
	{"passed_against[none,5]", 1, "4k3/8/8/P7/8/8/8/4K3 w - -"},
	{"passed_path[attacked,5]", 3, "8/1k6/8/P7/8/8/8/4K3 w - -"},
	{"passed_blocker[knight,6]", 1, "4k3/n7/P7/8/8/8/8/4K3 w - -"},
	{"passed_enemy_knight[5]", 1, "4k2n/4n3/8/P7/8/8/8/4K3 w - -"},
	{"scale_king_away", 4, "4k3/8/8/8/8/8/P7/4K3 w - -"},
	{"lever[5]", 1, "4k3/8/3p4/4P3/8/8/8/4K3 w - -"},
	{"connected_unopposed[4]", 1, "4k3/3p4/8/8/3PP3/8/8/4K3 w - -"},
	{"passed_king_steps[enemy,5,4]", 1, "4k3/8/8/P7/8/8/8/4K3 w - -"},
	{"passed_can_advance[waiting,5]", 1, "4k3/8/8/P7/8/8/8/4K3 b - -"},
	{"passed_can_advance[waiting,5]", 0, "8/1k6/8/P7/8/8/8/4K3 b - -"},
	{"bishop_enemy_pawns", 2, "4k3/ppp5/8/8/8/8/8/2B1K3 w - -"},
	{"rook_facing_chain", 1, "4k3/1p6/p7/8/8/8/8/R3K3 w - -"},
	{"rook_facing_chain", 0, "4k3/pp6/8/8/8/8/8/R3K3 w - -"},
	{"scale_pawn_lead[not ahead,1]", 1, "4k3/p7/8/8/8/8/PP6/4K3 w - -"},
	{"scale_pawn_span", 5, "4k3/8/8/8/8/8/1P1P2P1/4K3 w - -"},
	{"scale_best_passer[5]", 1, "4k3/8/8/P7/8/8/7P/4K3 w - -"},
	{"scale_distant_passers", 1, "4k3/8/8/P7/8/8/5P2/4K3 w - -"},
	{"scale_king_at_pawns", 1, "6k1/8/8/8/8/8/5PP1/4K3 w - -"},
	{"scale_king_at_pawns", 0, "1k6/8/8/8/8/8/5PP1/4K3 w - -"},
	{"doubled[c/f]", 1, "4k3/8/8/8/2P5/2P5/8/4K3 w - -"},
	{"isolated[c/f]", 2, "4k3/8/8/8/2P5/2P5/8/4K3 w - -"},
	{"backward", 1, "4k3/8/8/2p1p3/4P3/3P4/8/4K3 w - -"},
	{"phalanx[4]", 2, "4k3/8/8/8/3PP3/8/8/4K3 w - -"},
	{"passed[5]", 1, "4k3/8/8/P7/8/8/8/4K3 w - -"},
	{"passed[5]", 0, "4k3/1p6/8/P7/8/8/8/4K3 w - -"},
	{"candidate[4]", 1, "4k3/1p6/8/8/PP6/8/8/4K3 w - -"},
	{"passed_way[blocked,6]", 1, "4k3/n7/P7/8/8/8/8/4K3 w - -"},
	{"passed_rook[own]", 1, "4k3/8/P7/8/8/8/8/R3K3 w - -"},
	{"passed_ahead_of_king[5]", 1, "4k2r/8/8/P7/8/8/8/4K3 w - -"},
	{"passed_ahead_of_king[5]", 0, "3k3r/8/8/P7/8/8/8/4K3 w - -"},
	{"passed_against_minors", 1, "4k2n/8/8/P7/8/8/8/4K3 w - -"},
	{"passed_against_minors", 0, "4k2r/8/8/P7/8/8/8/4K3 w - -"},
	{"unstoppable", 1, "4k3/8/8/P7/8/8/8/4K3 w - -"},
	{"unstoppable", 0, "4k3/8/8/P7/8/8/8/4K3 b - -"},
	{"bishop_pair", 1, "4k3/8/8/8/8/8/8/2B1KB2 w - -"},
	{"outpost[knight]", 1, "4k3/8/3p4/3N4/4P3/8/8/4K3 w - -"},
	{"outpost[knight]", 0, "4k3/2p5/8/3N4/4P3/8/8/4K3 w - -"},
	{"trapped_bishop", 1, "2k5/B1p5/1p6/8/8/8/8/4K3 w - -"},
	{"rook_file[open]", 1, "4k3/8/8/8/8/8/8/R3K3 w - -"},
	{"rook_file[half-open]", 1, "4k3/p7/8/8/8/8/8/R3K3 w - -"},
	{"rook_facing_queen", 1, "3qk3/3p4/8/8/8/8/8/3RK3 w - -"},
	{"rook_facing_queen", 0, "3qk3/3p4/8/8/8/8/8/2R1K3 w - -"},
	{"enemy_king_distance[knight]", -2, "4k3/8/8/3N4/8/8/8/4K3 w - -"},
	{"pawn_backed", 1, "4k3/8/8/3N4/4P3/8/8/4K3 w - -"},
	{"knight_mobility[8]", 1, "3rk3/8/8/8/3N4/8/8/3K4 w - -"}, // though pinned
	{"trapped_rook", 1, "4k3/8/8/8/8/8/5PPP/5K1R w - -"},
	{"knight_mobility[7]", 1, "4k3/8/4p3/8/3N4/8/8/7K w - -"},
	{"mating_edge", 6, "7k/8/8/8/8/8/8/KR6 w - -"},
	{"mating_edge", 0, "k7/8/8/8/8/8/8/KNB5 w - -"},
	{"mating_edge", 14, "7k/8/8/8/8/8/8/KNB5 w - -"},
	{"opposition", 1, "4k3/8/4K3/8/4P3/8/8/8 b - -"},
	{"key_square", 1, "4k3/8/4K3/8/4P3/8/8/8 b - -"},
	{"scale_opposite_bishops[no other piece]", 1, "2b1k3/8/8/8/8/8/P7/2B1K3 w - -"},
	{"scale_fortress", 1, "k7/8/8/P7/8/8/8/2B1K3 w - -"},
	{"scale_fortress", 0, "k7/8/8/P7/8/8/8/4KB2 w - -"},
	{"scale_unopposed", 1, "4k3/p7/8/8/8/8/PP6/4K3 w - -"},
	{"scale_outflanking", -3, "k7/p7/8/8/8/8/PP6/4K3 w - -"},
	{"scale_no_mate", 1, "k7/8/8/8/8/8/8/1N2K1N1 w - -"},
}

func TestTermsFireWhereTheyShould(t *testing.T) {
	labels, tested := map[string]bool{}, map[string]bool{}
	for _, term := range eval.Terms() {
		for i := range term.Size {
			labels[term.Label(i)] = true
		}
	}
	for _, c := range termCases {
		if !labels[c.label] {
			t.Errorf("no weight is called %s", c.label)
		}
		if got := counts(parse(t, c.fen), board.White)[c.label]; got != c.count {
			t.Errorf("%s in %s: %d, want %d", c.label, c.fen, got, c.count)
		}
		name, _, _ := strings.Cut(c.label, "[")
		if c.count != 0 {
			tested[name] = true
		}
	}
	for _, term := range eval.Terms() {
		if (term.Group == "threats" || term.Group == "pins" || term.Group == "king") && !tested[term.Name] {
			t.Errorf("%s has no position built for it", term.Name)
		}
	}
}

// A row in the table that no code weighs would be a silent no-op.
func TestEveryTermOccurs(t *testing.T) {
	positions := testkit.Played(30)
	for _, c := range termCases {
		positions = append(positions, *parse(t, c.fen))
	}
	seen, e := make([]bool, eval.Size()), eval.NewEvaluator(eval.Zero())
	var trace eval.Trace
	for _, p := range positions {
		e.Trace(&p, &trace)
		for _, list := range [][]eval.Count{trace.Linear, trace.Danger[0], trace.Danger[1], trace.Scale[0], trace.Scale[1]} {
			for _, c := range list {
				seen[c.Index] = true
			}
		}
	}
	names := map[string]bool{}
	for _, term := range eval.Terms() {
		occurs := false
		for i := range term.Size {
			occurs = occurs || seen[term.Offset+i]
		}
		if !occurs || names[term.Name] || term.Meaning == "" {
			t.Errorf("%s never occurs, is declared twice or has no meaning", term.Name)
		}
		names[term.Name] = true
	}
}
