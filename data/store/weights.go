package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/farsight/farsight/eval"
)

// WeightsInfo describes stored weights.
type WeightsInfo struct {
	ID          int64
	Name        string
	Parent, Run int64
	Generation  int
	Hash        string
	Created     time.Time
}

// Weights is a set of weights with its place in the database.
type Weights struct {
	WeightsInfo
	Weights *eval.Weights
	// Errors is nil, or has the middlegame and the endgame standard error of
	// each of Weights.Values. One that is not known is NaN.
	Errors [][2]float64
}

// SaveWeights stores weights and returns their id. ID, Hash and Created are
// ignored. Saving the same values again under the same name, parent, run and
// generation returns the same id, and stores any errors there.
func (db *DB) SaveWeights(ctx context.Context, w Weights) (id int64, err error) {
	if w.Weights == nil {
		return 0, fmt.Errorf("the weights %q have no values", w.Name)
	}
	var file strings.Builder
	if err := w.Weights.Write(&file); err != nil {
		return 0, err
	}
	if err := new(eval.Weights).UnmarshalJSON([]byte(file.String())); err != nil {
		return 0, fmt.Errorf("cannot store the weights %q: %w", w.Name, err)
	}
	standardErrors, err := packErrors(w.Weights, w.Errors)
	if err != nil {
		return 0, err
	}
	identity := []any{w.Weights.Hash(), w.Name, orNull(w.Parent), orNull(w.Run), w.Generation}
	err = db.update(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRow(`SELECT id FROM weights WHERE (hash, name, parent, run, generation) IS (?, ?, ?, ?, ?)`, identity...).Scan(&id)
		if err == nil && w.Errors != nil {
			_, err = tx.Exec(`UPDATE weights SET errors = ? WHERE id = ?`, standardErrors, id)
		}
		if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		return tx.QueryRow(`INSERT INTO weights (hash, name, parent, run, generation, file, errors)
			VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`, append(identity, file.String(), orNull(standardErrors))...).Scan(&id)
	})
	return id, err
}

const weightsInfoColumns = `id, name, parent, run, generation, hash, created`

func (w *WeightsInfo) columns() []any {
	return []any{&w.ID, &w.Name, orZero(&w.Parent), orZero(&w.Run), &w.Generation, &w.Hash, timestamp{&w.Created}}
}

// ListWeights describes all stored weights, oldest first.
func (db *DB) ListWeights(ctx context.Context) ([]WeightsInfo, error) {
	scan := func(row scanner) (w WeightsInfo, err error) {
		err = row.Scan(w.columns()...)
		return w, err
	}
	return queryAll(ctx, db, scan, `SELECT `+weightsInfoColumns+` FROM weights ORDER BY id`)
}

// Weights returns the weights with an id.
func (db *DB) Weights(ctx context.Context, id int64) (Weights, error) {
	return queryByID(ctx, db, scanWeights, `SELECT `+weightsInfoColumns+`, file, errors FROM weights WHERE id = ?`, "weights", id)
}

func scanWeights(row scanner) (w Weights, err error) {
	var file, standardErrors []byte
	if err := row.Scan(append(w.columns(), &file, &standardErrors)...); err != nil {
		return w, err
	}
	w.Weights = new(eval.Weights)
	if err = w.Weights.UnmarshalJSON(file); err == nil {
		w.Errors, err = unpackErrors(w.Weights, standardErrors)
	}
	if err != nil {
		return w, fmt.Errorf("weights %d: %w", w.ID, err)
	}
	return w, nil
}

// errorsByTerm is how standard errors are stored: by name, since offsets change
// as terms are added, and with null for what JSON has no number for.
type errorsByTerm map[string][][2]*float64

func packErrors(weights *eval.Weights, errs [][2]float64) (string, error) {
	if errs == nil {
		return "", nil
	}
	if len(errs) != weights.Size() {
		return "", fmt.Errorf("%d standard errors for %d weights", len(errs), weights.Size())
	}
	finite := func(x float64) *float64 {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	terms := errorsByTerm{}
	for _, t := range weights.Terms() {
		for _, pair := range errs[t.Offset : t.Offset+t.Size] {
			terms[t.Name] = append(terms[t.Name], [2]*float64{finite(pair[0]), finite(pair[1])})
		}
	}
	text, err := json.Marshal(terms)
	return string(text), err
}

func unpackErrors(weights *eval.Weights, text []byte) ([][2]float64, error) {
	if text == nil {
		return nil, nil
	}
	var terms errorsByTerm
	if err := json.Unmarshal(text, &terms); err != nil {
		return nil, fmt.Errorf("the standard errors: %w", err)
	}
	for _, t := range weights.Formulas() { // one whose name a built-in term has since taken was renamed
		if stored, ok := strings.CutSuffix(t.Name, "_formula"); ok && terms[t.Name] == nil && terms[stored] != nil {
			terms[t.Name], terms[stored] = terms[stored], nil
		}
	}
	errs := make([][2]float64, weights.Size())
	for _, t := range weights.Terms() {
		pairs := terms[t.Name]
		for i := range t.Size {
			for phase := range 2 {
				errs[t.Offset+i][phase] = math.NaN()
				if len(pairs) == t.Size && pairs[i][phase] != nil {
					errs[t.Offset+i][phase] = *pairs[i][phase]
				}
			}
		}
	}
	return errs, nil
}
