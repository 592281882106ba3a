package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/farsight/farsight/internal/run"
)

const (
	gitPrefix   = "git:"
	shortCommit = 7
)

// Revision is a state of an engine's git repository. [BuildRevisions] fills in all but its name.
type Revision struct {
	// Name is what follows "git:". It is empty for the files as they stand.
	Name string
	// Commit and Subject are the commit's id and first line. The files as they stand have neither.
	Commit, Subject string
	// Order grows along the history, so a commit's is above that of its parents.
	Order int

	content string // a digest of the files
}

// Short returns the first digits of the commit's id, or "git:" for the files as they stand.
func (r *Revision) Short() string {
	if r.Commit == "" {
		return gitPrefix
	}
	return r.Commit[:shortCommit]
}

// IsRevision reports whether the text of a player is for [ParseRevision].
func IsRevision(text string) bool { return strings.HasPrefix(text, gitPrefix) && !isFile(text) }

// ParseRevision reads "git:REVISION" or "git:", followed by any number of ",KEY=VALUE". The
// engine is the player that a build makes. The result can play after [BuildRevisions].
func ParseRevision(text string, engine Player) (Player, error) {
	fields, err := splitFields(text)
	if err != nil {
		return Player{}, &SyntaxError{text, err}
	}
	p := engine
	p.Name, p.Engine.Options = text, slices.Clone(engine.Engine.Options)
	p.Revision = &Revision{Name: unquote(strings.TrimPrefix(fields[0], gitPrefix))}
	if err := p.setAll(fields[1:]); err != nil {
		return Player{}, &SyntaxError{text, err}
	}
	return p, nil
}

// BuildRevisions builds those players that are revisions of the repository around the recipe's
// folder, and puts them in their places. Each has its own engine, so the recipe needs none.
//
// A revision is built in a copy of the whole repository, with its submodules; nothing of the
// repository is written to. Builds are kept by their content in the user's cache folder, where
// they stay at least until release is called.
func BuildRevisions(ctx context.Context, recipe Recipe, players []Player) (release func(), err error) {
	if !slices.ContainsFunc(players, func(p Player) bool { return p.Revision != nil }) {
		return func() {}, nil
	}
	b := revisionBuilder{recipe: recipe}
	if b.repository, b.home, b.folder, err = findRepository(ctx, recipe.Folder); err != nil {
		return nil, err
	}
	for i := range players {
		if players[i].Revision != nil {
			if err := b.resolve(ctx, &players[i]); err != nil {
				return nil, fmt.Errorf("%s: %w", players[i].Name, err)
			}
		}
	}
	if b.cache, err = openBuildCache(); err != nil {
		return nil, err
	}
	group, building := errgroup.WithContext(ctx)
	group.SetLimit(max(1, recipe.Copies))
	for i := range players {
		if players[i].Revision != nil {
			group.Go(func() error {
				if err := b.build(building, &players[i], strconv.Itoa(i)); err != nil {
					return fmt.Errorf("%s: %w", players[i].Name, err)
				}
				return nil
			})
		}
	}
	if err := group.Wait(); err != nil {
		b.cache.close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return b.cache.close, nil
}

type revisionBuilder struct {
	recipe     Recipe
	repository repository
	home       authorFolder // the top of the work tree
	folder     string       // within that, where the build runs
	cache      *buildCache
}

// resolve finds a player's commit, and names the player by it, since a branch moves on.
func (b *revisionBuilder) resolve(ctx context.Context, p *Player) error {
	if !filepath.IsAbs(p.Engine.Dir) {
		p.Engine.Dir = filepath.Join(b.folder, p.Engine.Dir)
	}
	if err := b.home.checkEngine(Recipe{Engine: *p}); err != nil {
		return err
	}
	revision, err := b.repository.describe(ctx, p.Revision.Name)
	if err != nil {
		return err
	}
	p.Revision = &revision
	if strings.HasPrefix(p.Name, gitPrefix) && !strings.HasPrefix(revision.Commit, revision.Name) {
		p.Name += " (" + revision.Short() + ")"
	}
	return nil
}

// build moves a player to its build, which it makes unless the cache has it.
func (b *revisionBuilder) build(ctx context.Context, p *Player, scratch string) error {
	scratch = filepath.Join(b.cache.temp.path, scratch)
	defer removeAll(scratch)
	source := filepath.Join(scratch, "source")
	if err := b.export(ctx, *p, source, scratch); err != nil {
		return err
	}
	var err error
	if p.Revision.content, err = digestOfFolder(source); err != nil {
		return err
	}
	recipe := b.recipe
	recipe.Engine = *p
	key := digestOf(fmt.Sprintf("%s %q %q %q %s", p.Revision.content, b.folder, p.Engine.Dir, p.Engine.Command, recipe.Build.circumstances()))
	copied, err := b.cache.get(ctx, key, func(copied string) error {
		if recipe.Build != "" {
			run.ReporterOf(ctx).Notef("Building %s", p.Name)
		}
		if err := copyForWholeBuild(ctx, source, copied); err != nil {
			return err
		}
		return recipe.compile(ctx, b.home, copied, b.folder, scratch)
	})
	if _, failed := errors.AsType[*BuildError](err); failed {
		return fmt.Errorf("%w\nIt ran in a copy without .git and without the files that git ignores", err)
	}
	*p = b.home.moveEngine(*p, copied)
	return err
}
