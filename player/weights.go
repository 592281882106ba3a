package player

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
)

// BuiltInWeights lists the names of the weights that need no file.
func BuiltInWeights() []string { return []string{"default", "material", "zero"} }

// BuiltInName returns the name that gives just these weights, or "".
func BuiltInName(weights *eval.Weights) string {
	for _, name := range BuiltInWeights() {
		if known, err := eval.Load(name); err == nil && slices.Equal(known.Values, weights.Values) {
			return name
		}
	}
	return ""
}

// StoredID returns the id of the stored weights that a name stands for. A number is
// one, unless a file has that name.
func StoredID(name string) (id int64, ok bool) {
	id, err := strconv.ParseInt(name, 10, 64)
	return id, err == nil && !isFile(name)
}

// FindWeights returns the weights that a name stands for: built-in ones, those of a file, or
// those with that id in the database at dbPath. If dbPath is "", no name is an id.
func FindWeights(ctx context.Context, name, dbPath string) (store.Weights, error) {
	id, isStored := StoredID(name)
	if !isStored || dbPath == "" {
		weights, err := eval.Load(name)
		if err != nil {
			return store.Weights{}, err
		}
		return store.Weights{WeightsInfo: store.WeightsInfo{Name: name, Hash: weights.Hash()}, Weights: weights}, nil
	}
	db, err := store.Open(ctx, dbPath, store.ReadOnly)
	if err != nil {
		return store.Weights{}, fmt.Errorf("stored weights %s: %w", name, err)
	}
	found, err := db.Weights(ctx, id)
	if err = errors.Join(err, db.Close()); err != nil {
		return store.Weights{}, fmt.Errorf("stored weights %s: %w", name, err)
	}
	return found, nil
}
