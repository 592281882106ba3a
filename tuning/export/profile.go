package export

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/tuning/export/internal/emit"
)

// Profile describes an engine's tables. docs/own-engine.md gives its format.
type Profile struct {
	name, text string
	formulas   []formula.Term
	settings
}

// settings are the keys of a profile.
type settings struct {
	Version     int
	Terms       string
	Language    string
	First       string
	Squares     int
	PawnRanks   int `toml:"pawn_ranks"`
	Symmetric   bool
	Phases      string
	PhaseValues []int `toml:"phase_values"`
	PhaseRange  []int `toml:"phase_range"`
	PhaseSteps  int   `toml:"phase_steps"`
	Threshold   int
	Material    string
	Values      []int
	King        int
	Pawn, Scale float64
	Range       []int
	Pack        string
	Constant    bool
	Unwritten   []string
	Zero, Keep  []string
	Array       []arraySettings
}

type arraySettings struct {
	Name       string
	Holds      any // a selector, or a list of selectors and numbers
	Shape      []int
	Keys       []string
	InnerKeys  [][]string `toml:"inner_keys"`
	Occurrence int
}

// The values of "phases" and of "material".
const (
	tapered         = "tapered"
	byQueens        = "queens"
	byEnemyPieces   = "enemy-pieces"
	byEnemyMaterial = "enemy-material"

	apart  = "apart"
	folded = "folded"
	fixed  = "fixed"
)

// profileVersion is the newest version of the format. A profile that gives none has version 1.
const profileVersion = 1

// Limits on a profile.
const (
	maxCells   = 1 << 20
	maxAxes    = 8
	maxSetting = 1 << 24 // of the size of a number
)

//go:embed profiles/*.toml
var ready embed.FS

// Targets lists the ready profiles.
func Targets() (names []string) {
	files, _ := ready.ReadDir("profiles") // embedded, so it is there
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".toml"))
	}
	return names
}

// Languages lists the forms that an export can be written in.
func Languages() []string { return emit.Languages() }

var otherNames = map[string]string{
	"h": "c", "c++": "cpp", "cc": "cpp", "cxx": "cpp", "hpp": "cpp", "rs": "rust", "py": "python", "js": "javascript", "cjs": "javascript",
}

// Language returns the language with a name or a file extension, or "".
func Language(name string) string {
	name = strings.ToLower(name)
	name = cmp.Or(otherNames[name], name)
	if slices.Contains(Languages(), name) {
		return name
	}
	return ""
}

// LanguageOf returns the language of a file, or "".
func LanguageOf(path string) string { return Language(strings.TrimPrefix(filepath.Ext(path), ".")) }

// LoadProfile returns one of [Targets], or else reads the profile at that path.
func LoadProfile(nameOrPath string) (*Profile, error) {
	if text, err := ready.ReadFile("profiles/" + nameOrPath + ".toml"); err == nil {
		return ParseProfile(nameOrPath, string(text))
	}
	if _, err := os.Stat(nameOrPath); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("target %q: %w; give a profile file, or one of %s",
			nameOrPath, fs.ErrNotExist, strings.Join(append(Languages(), Targets()...), ", "))
	}
	text, err := textfile.ReadTOML(nameOrPath, nil)
	if err != nil {
		return nil, err
	}
	return ParseProfile(nameOrPath, text)
}

// ParseProfile reads the text of a profile. The name is for messages, and any terms file
// is sought beside it.
func ParseProfile(name, text string) (*Profile, error) {
	p := &Profile{name: name, text: text, settings: defaultSettings()}
	if err := p.parse(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// String returns the profile's text.
func (p *Profile) String() string { return p.text }

func defaultSettings() settings {
	return settings{
		Version: 1, Language: "c", Squares: squares, PawnRanks: ranks, Phases: tapered, Material: apart, Constant: true,
		PhaseValues: []int{0, 1, 1, 2, 4}, Range: []int{math.MinInt32, math.MaxInt32},
	}
}

func (p *Profile) parse() error {
	if err := textfile.CheckTOML(p.text, "profile", profileVersion); err != nil {
		return err
	}
	read, err := textfile.DecodeTOML(p.text, &p.settings)
	if err != nil {
		return err
	}
	if unknown := read.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("no setting is called %.60q (those of the whole profile go above the first [[array]])", unknown[0].String())
	}
	if err := p.check(); err != nil {
		return err
	}
	return p.loadTerms()
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	arrayName  = regexp.MustCompile(`^[A-Za-z_]\w*(\.\w+)*$`)
	keyName    = regexp.MustCompile(`^\w+$`)
)

func oneOf[T comparable](key string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %#v, want one of %v", key, value, choices)
}

func (s *settings) check() error {
	corners := []string{"a1", "a8", "h1", "h8"}
	if s.Squares == halfBoard {
		corners = append(corners, "d1", "d8", "e1", "e8")
	}
	err := errors.Join(
		oneOf("version", s.Version, profileVersion),
		oneOf("language", s.Language, Languages()...),
		oneOf("squares", s.Squares, halfBoard, squares, mailbox, x88),
		oneOf("pawn_ranks", s.PawnRanks, ranks-2, ranks),
		oneOf("phases", s.Phases, tapered, byQueens, byEnemyPieces, byEnemyMaterial),
		oneOf("material", s.Material, apart, folded, fixed))
	if s.First != "" {
		err = errors.Join(err, oneOf("first", s.First, corners...))
	}
	fivePieces := func(values []int) bool {
		return len(values) == valuedKinds && slices.Min(values) >= 0 && slices.Max(values) > 0 && slices.Max(values) <= maxSetting
	}
	switch {
	case err != nil:
		return err
	case !fivePieces(s.PhaseValues):
		return errors.New("phase_values wants five numbers, pawn to queen, such as [0, 1, 1, 2, 4]")
	case s.Phases != tapered && (s.PhaseRange != nil || s.PhaseSteps != 0):
		return fmt.Errorf("phase_range and phase_steps go with phases = %q", tapered)
	case s.PhaseRange != nil && (len(s.PhaseRange) != 2 || s.PhaseRange[0] < 0 || s.PhaseRange[0] >= s.PhaseRange[1] || s.PhaseRange[1] > maxSetting):
		return errors.New("phase_range wants the sums of phase_values at the endgame and at the opening, such as [0, 24]")
	case s.PhaseSteps < 0 || s.PhaseSteps > maxSetting:
		return fmt.Errorf("phase_steps must lie between 1 and %d", maxSetting)
	case s.switchesBySide() != (s.Threshold > 0):
		return fmt.Errorf("a threshold above 0 goes with phases = %q or %q, and with no other", byEnemyPieces, byEnemyMaterial)
	case s.Material == fixed && s.Values == nil:
		return fmt.Errorf("material = %q needs the engine's own five values, pawn to queen, such as values = [100, 300, 300, 500, 900]", fixed)
	case s.Material == fixed && (!fivePieces(s.Values) || s.Values[0] == 0), s.Material != fixed && s.Values != nil:
		return fmt.Errorf("five values, pawn to queen, go with material = %q, and with no other", fixed)
	case !(s.Pawn >= 0 && s.Pawn <= maxSetting && s.Scale >= 0 && s.Scale <= maxSetting && s.King >= 0 && s.King <= maxSetting):
		return fmt.Errorf("pawn, scale and king must lie between 0 and %d", maxSetting)
	case s.Pawn != 0 && s.Scale != 0:
		return errors.New("pawn and scale both set the units: keep one")
	case len(s.Range) != 2 || s.Range[0] >= s.Range[1] || s.Range[0] < math.MinInt32 || s.Range[1] > math.MaxInt32:
		return errors.New("range wants the lowest and the highest value within 32 bits, such as [-128, 127]")
	case s.Pack != "" && !identifier.MatchString(s.Pack):
		return fmt.Errorf("pack is %.60q, want a name such as S", s.Pack)
	case len(s.Array) == 0:
		return errors.New("there is no [[array]]; 'farsight export --target pesto --show-profile' prints an example")
	}
	for i, a := range s.Array {
		if !arrayName.MatchString(a.Name) {
			return fmt.Errorf("array %d: the name is %.60q, want letters, digits and _", i+1, a.Name)
		}
	}
	return nil
}

// switchesBySide reports whether one side can be in the endgame while the other is not.
func (s *settings) switchesBySide() bool {
	return s.Phases == byEnemyPieces || s.Phases == byEnemyMaterial
}
