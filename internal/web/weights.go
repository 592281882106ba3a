package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/sheet"
)

// option is an entry of a list to choose from.
type option struct{ Value, Label string }

// weightsPicker is a list of all weights, with one chosen.
type weightsPicker struct {
	Options []option
	Chosen  string
}

type weightsView struct {
	Form                    *form
	Picker, Against         weightsPicker
	Weights                 store.Weights
	Comparison              *sheet.Comparison
	Incomparable            error
	Groups                  []string
	Group                   string
	Terms                   []termSheet
	Languages, Targets      []string
	CanEstimate, Estimating bool
	EstimateFailure         error
	EstimatedFrom           int // games, if the errors were computed here
	DBFlag                  string
}

// readWeights returns the weights that a field names: the default ones if it is empty.
// It takes only an id or a built-in name, never a path.
func (s *Server) readWeights(ctx context.Context, f *form, field string) (store.Weights, error) {
	name := cmp.Or(f.text(field), "default")
	id, err := strconv.ParseInt(name, 10, 64)
	if err != nil && !slices.Contains(player.BuiltInWeights(), name) {
		f.faultf(field, "got %q, want default, material, zero or the id of stored weights", name)
	}
	switch {
	case f.err != nil:
		return store.Weights{}, f.err
	case err != nil:
		return player.FindWeights(context.Background(), name, "")
	}
	db, err := s.library(ctx)
	if err != nil {
		return store.Weights{}, err
	}
	return db.Weights(ctx, id)
}

// pickWeights reads the field weights, and lists the others that it could name.
func (s *Server) pickWeights(ctx context.Context, f *form) (store.Weights, weightsPicker, error) {
	picker := weightsPicker{
		Options: []option{{"default", "default"}, {"material", "material"}, {"zero", "zero"}},
		Chosen:  cmp.Or(f.text("weights"), "default"),
	}
	var stored []store.WeightsInfo
	db, err := s.library(ctx)
	if err == nil {
		stored, err = db.ListWeights(ctx)
	}
	if err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return store.Weights{}, picker, err
	}
	for _, info := range slices.Backward(stored) {
		picker.Options = append(picker.Options, option{fmt.Sprint(info.ID), fmt.Sprintf("%s (#%d)", info.Name, info.ID)})
	}
	weights, err := s.readWeights(ctx, f, "weights")
	return weights, picker, err
}

func (s *Server) weights(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, f := r.Context(), readForm(r)
	view := weightsView{Form: f, Languages: export.Languages(), Targets: export.Targets(), DBFlag: s.dbFlag()}
	if view.Weights, view.Picker, err = s.pickWeights(ctx, f); err != nil {
		return err
	}
	if err := s.addErrors(ctx, &view); err != nil {
		return err
	}
	shown := view.Weights
	var base *eval.Weights
	view.Against = weightsPicker{view.Picker.Options, f.text("against")}
	if view.Against.Chosen != "" {
		other, err := s.readWeights(ctx, f, "against")
		if err != nil {
			return err
		}
		shown, base = view.compare(other)
	}
	view.Groups = slices.DeleteFunc(sheet.Groups(shown.Weights), func(group string) bool { return group == "material" })
	view.Group = f.text("group")
	if !slices.Contains(view.Groups, view.Group) { // it may be one that only the weights before had
		view.Group = view.Groups[0]
	}
	if f.err != nil {
		return f.err
	}
	for _, t := range shown.Weights.Terms() {
		if t.Group == view.Group || t.Group == "material" && view.Group == "psqt" {
			view.Terms = append(view.Terms, newTermSheet(t, shown, base))
		}
	}
	alwaysFresh(w)
	return s.render(w, page{Title: "Weights", Section: "weights", Template: "weights", Script: "weights", View: view})
}

// compare returns the view's weights and the other ones, each with the formulas of both.
func (v *weightsView) compare(other store.Weights) (own store.Weights, base *eval.Weights) {
	const largestChanges = 10
	a, b := sheet.Own(other), sheet.Own(v.Weights)
	if v.Incomparable = sheet.Align(&a, &b); v.Incomparable != nil {
		return v.Weights, nil
	}
	own = b.Weights
	v.Comparison = new(a.Compare(b, own.Weights.Terms(), largestChanges))
	if v.Weights.Errors != nil {
		own.Errors = slices.Repeat([][2]float64{{math.NaN(), math.NaN()}}, len(own.Weights.Values))
		offsets := map[string]int{}
		for _, t := range own.Weights.Terms() {
			offsets[t.Name] = t.Offset
		}
		for _, t := range v.Weights.Weights.Terms() {
			copy(own.Errors[offsets[t.Name]:], v.Weights.Errors[t.Offset:t.Offset+t.Size])
		}
	}
	return own, a.Weights.Weights
}

func (s *Server) downloadWeights(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	target := f.choice("target", append(export.Languages(), export.Targets()...)...)
	weights, err := s.readWeights(r.Context(), f, "weights")
	if err != nil {
		return err
	}
	name, language := "weights", target
	var profile *export.Profile
	if slices.Contains(export.Targets(), target) {
		if profile, err = export.LoadProfile(target); err != nil {
			return err
		}
		name, language = target, profile.Language
	}
	exported, err := export.New(weights.Weights, profile)
	if err == nil {
		err = download(w, fileName(name, language), func(out io.Writer) error {
			_, err := exported.Write(out, export.Style{Language: language})
			return err
		})
	}
	if errors.Is(err, export.ErrValue) {
		return refusal{http.StatusUnprocessableEntity, err}
	}
	return err
}

func fileName(name, language string) string {
	if language == "java" {
		return "Weights.java" // as its class is called
	}
	endings := map[string]string{"c": "h", "cpp": "hpp", "rust": "rs", "python": "py", "javascript": "js"}
	return name + "." + cmp.Or(endings[language], language)
}
