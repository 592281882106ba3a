// Package sheet lists, shows and compares weights, as text and as JSON.
package sheet

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
)

// Entry says which weights are meant. Those that are not stored have only a
// name and a hash.
type Entry struct {
	ID         int64     `json:"id,omitzero"`
	Name       string    `json:"name"`
	Parent     int64     `json:"parent,omitzero"`
	Run        int64     `json:"run,omitzero"`
	Generation int       `json:"generation,omitzero"`
	Hash       string    `json:"hash"`
	Created    time.Time `json:"created,omitzero"`
}

func (e Entry) String() string {
	name := report.Printable(e.Name)
	if e.ID != 0 {
		return fmt.Sprintf("%s (id %d, hash %s)", name, e.ID, e.Hash)
	}
	return fmt.Sprintf("%s (hash %s)", name, e.Hash)
}

// Groups lists the groups of some weights' terms, in their order.
func Groups(w *eval.Weights) []string { return groupsOf(w.Terms()) }

func groupsOf(terms []eval.Term) (groups []string) {
	for _, t := range terms {
		if !slices.Contains(groups, t.Group) {
			groups = append(groups, t.Group)
		}
	}
	return groups
}

// List is the built-in weights and then the stored ones.
type List struct {
	Weights []Entry `json:"weights"`
}

// NewList lists the built-in weights and the given stored ones.
func NewList(stored []store.WeightsInfo) List {
	list := List{[]Entry{
		{Name: "default", Hash: eval.Default().Hash()},
		{Name: "material", Hash: eval.Material().Hash()},
		{Name: "zero", Hash: eval.Zero().Hash()},
	}}
	for _, info := range stored {
		list.Weights = append(list.Weights, Entry(info))
	}
	return list
}

// Write prints the list.
func (l List) Write(w io.Writer) {
	table := report.NewTable("Id", "<Name", "<Hash", "Parent", "Run", "Gen", "<Created (UTC)")
	for _, e := range l.Weights {
		if e.ID == 0 {
			table.Add("", e.Name, e.Hash, "", "", "", "built in")
		} else {
			table.Add(e.ID, e.Name, e.Hash, idOrDash(e.Parent), idOrDash(e.Run), e.Generation, e.Created.Format(time.DateTime))
		}
	}
	table.Write(w, "")
}

func idOrDash(id int64) string {
	if id == 0 {
		return "-"
	}
	return fmt.Sprint(id)
}
