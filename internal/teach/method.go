package teach

import "fmt"

// Method is a way to label the positions of games. It serves as a flag's value.
type Method string

// The methods.
const (
	// Texel labels a position with the game's result and its own search's score.
	Texel Method = "texel"
	// Horizon corrects each score by the scores that followed it.
	Horizon Method = "horizon"
	// Ranking is Horizon with a pair for each blunder; see [Loader.AddPairs].
	Ranking Method = "ranking"
)

// Rescores reports whether the method replaces the searches' scores.
func (m Method) Rescores() bool { return m == Horizon || m == Ranking }

// Blend returns the score's share of the label that suits the method in self-play.
func (m Method) Blend() float64 {
	if m.Rescores() {
		return 1 // the result is in the score already
	}
	return 0.8
}

func (m Method) String() string { return string(m) }

// Type names the flag's value in help texts.
func (m Method) Type() string { return "METHOD" }

// Set reads the flag's value.
func (m *Method) Set(text string) error {
	if *m = Method(text); *m != Texel && !m.Rescores() {
		return fmt.Errorf("want %s, %s or %s", Texel, Horizon, Ranking)
	}
	return nil
}
