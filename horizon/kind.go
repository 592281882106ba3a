package horizon

// Kind is a coarser [Motif], with Pruning in place of any that pruning hid.
type Kind string

// The kinds. A blunder has the first that fits.
const (
	Pruning   Kind = "pruning"   // seen at the same depth with pruning off
	Delay     Kind = "delay"     // checks or gifts that only push a loss out of sight
	King      Kind = "king"      // mate or a mating attack
	Promotion Kind = "promotion" // a pawn queens, or costs a piece
	Exchange  Kind = "exchange"  // an immediate capture or recapture
	Threat    Kind = "threat"    // a fork, pin, skewer or trapped piece
	Haste     Kind = "haste"     // cashing in what would have kept
	Other     Kind = "other"
)

// Kinds returns all kinds, in the order in which they are tried.
func Kinds() []Kind { return []Kind{Pruning, Delay, King, Promotion, Exchange, Threat, Haste, Other} }

// kind returns the kind that holds a motif.
func (m Motif) kind() Kind {
	switch m {
	case MotifBackRank:
		return King
	case MotifFork, MotifPin, MotifSkewer, MotifDiscovery, MotifTrap:
		return Threat
	}
	return Kind(m)
}
