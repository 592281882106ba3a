package export

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/tuning/export/internal/emit"
	"github.com/farsight/farsight/tuning/export/internal/tables"
)

// Draft returns the text of a profile for an engine's source files. Its comments
// list the arrays that look like tables, mark each guess, and say whether the
// files can be read with it.
func Draft(files ...File) (string, error) { return draft(context.Background(), nil, files) }

// draft measures the square tables, and tries the whole on the engine, if there is one.
func draft(ctx context.Context, engine Engine, files []File) (string, error) {
	parsed, err := parse(files)
	if err != nil {
		return "", err
	}
	paths := pathsOf(files)
	var boards []Board
	if engine != nil {
		if boards, err = engine.Boards(ctx); err != nil {
			return "", err
		}
	}
	sightings := slices.DeleteFunc(tables.Survey(parsed), func(s tables.Sighting) bool { return !arrayName.MatchString(s.Name) })
	g := tables.Describe(parsed, sightings, boards)
	if len(g.Arrays) == 0 {
		return "", fmt.Errorf("%s: nothing looks like piece values or a piece-square table; name the files that hold the engine's evaluation", paths)
	}
	body := draftBody(g)
	head := comment("A draft for "+paths+". Check each GUESS against the engine's evaluation.") + verdict(body, files)
	profile, err := ParseProfile("the draft", body)
	if engine == nil || err != nil { // which the verdict has told
		return head + body, nil
	}
	if _, err := Read(profile, files...); err != nil {
		return head + body, nil
	}
	doubts, err := engine.Check(ctx, profile)
	head = comment("A profile for " + paths + ", measured on the engine.")
	for _, doubt := range doubts {
		head += comment("MEND: " + doubt)
	}
	if len(doubts) == 0 {
		head += comment("The engine's scores follow each of its arrays as it says.")
	}
	return head + body, err
}

func mark(isMeasured bool) string {
	if isMeasured {
		return "MEASURED"
	}
	return "GUESS"
}

func comment(text string) string { return "# " + emit.Plain(text) + "\n" }

func draftBody(g tables.Layout) string {
	var text strings.Builder
	fmt.Fprintf(&text, "version = %d\n", profileVersion)
	for _, s := range g.Settings {
		fmt.Fprintf(&text, "%s = %s  # %s: %s\n", s.Key, s.Value, mark(s.IsMeasured), s.Why)
	}
	var others strings.Builder
	text.WriteString("\narray = [\n")
	for _, a := range g.Arrays {
		if a.Holds == nil {
			others.WriteString(comment(fmt.Sprintf("  %s, %s: %s", a.Name, a.Place, a.Why)))
			continue
		}
		holds := strings.Join(a.Holds, ", ")
		if len(a.Holds) > 1 {
			holds = "[" + holds + "]"
		}
		fmt.Fprintf(&text, "  { name = %q, holds = %s", a.Name, holds)
		if a.Keys != nil {
			var keys []string
			for _, key := range a.Keys {
				keys = append(keys, strconv.Quote(key))
			}
			fmt.Fprintf(&text, ", keys = [%s]", strings.Join(keys, ", "))
		}
		if a.Occurrence > 0 {
			fmt.Fprintf(&text, ", occurrence = %d", a.Occurrence)
		}
		text.WriteString(" },  " + comment(fmt.Sprintf("%s: %s (%s)", mark(a.IsMeasured), a.Why, a.Place)))
	}
	text.WriteString("]\n\n" + comment("Add the engine's other terms where they mean what ours do: 'farsight weights show default' lists them."))
	if others.Len() > 0 {
		text.WriteString(comment("These look like tables too, and are left out:") + others.String())
	}
	return text.String()
}

// verdict tries a draft on its files.
func verdict(text string, files []File) string {
	doubts, err := func() ([]string, error) {
		profile, err := ParseProfile("the draft", text)
		if err != nil {
			return nil, err
		}
		e, err := Read(profile, files...)
		if err != nil {
			return nil, err
		}
		p, err := e.Patch(files...)
		if err != nil {
			return nil, err
		}
		return p.Doubts, nil
	}()
	if err != nil {
		doubts = strings.Split(err.Error(), "\n")
	}
	var lines strings.Builder
	for _, doubt := range doubts {
		lines.WriteString(comment("MEND: " + doubt))
	}
	return cmp.Or(lines.String(), comment("The files can be read with it as it stands."))
}
