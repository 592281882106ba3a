package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"time"
)

// update runs change in one durable transaction, even if ctx is cancelled.
func (db *DB) update(ctx context.Context, change func(tx *sql.Tx) error) error {
	return db.explain(db.transact(ctx, change))
}

// transact is update with the error left as it is.
func (db *DB) transact(ctx context.Context, change func(tx *sql.Tx) error) error {
	if db.write == nil {
		return errors.New("the database was opened for reading only")
	}
	tx, err := db.write.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// insert runs an INSERT in a transaction of its own and returns the new id.
func (db *DB) insert(ctx context.Context, statement string, args ...any) (id int64, err error) {
	err = db.update(ctx, func(tx *sql.Tx) error {
		return tx.QueryRow(statement+" RETURNING id", args...).Scan(&id)
	})
	return id, err
}

// scanner is a row of a result.
type scanner interface{ Scan(into ...any) error }

// queryAll returns what scan makes of each row of a query.
func queryAll[T any](ctx context.Context, db *DB, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var all []T
	err := db.withReader(ctx, func(pool *sql.DB) error {
		// The driver would start a goroutine a row to watch the context.
		rows, err := pool.QueryContext(context.WithoutCancel(ctx), query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		all = []T{}
		for rows.Next() {
			item, err := scan(rows)
			if err != nil {
				return err
			}
			all = append(all, item)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, db.explain(err)
	}
	return all, nil
}

// queryByID returns the row that a query finds for an id, or ErrNotFound.
func queryByID[T any](ctx context.Context, db *DB, scan func(scanner) (T, error), query, noun string, id int64) (item T, err error) {
	found, err := queryAll(ctx, db, scan, query, id)
	switch {
	case err != nil:
		return item, err
	case len(found) == 0:
		return item, db.explain(fmt.Errorf("%s %d: %w", noun, id, ErrNotFound))
	}
	return found[0], nil
}

// scanValue reads a row of one column.
func scanValue[T any](row scanner) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// orNull stores a zero value, such as the id 0, as NULL.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// orZero is a destination for Scan that reads NULL as the zero value.
func orZero[T any](into *T) sql.Scanner { return nullable[T]{into: into} }

// orNaN reads NULL, which is how SQLite stores a NaN, as NaN.
func orNaN(into *float64) sql.Scanner { return nullable[float64]{into, math.NaN()} }

type nullable[T any] struct {
	into     *T
	fallback T
}

func (n nullable[T]) Scan(value any) error {
	var column sql.Null[T]
	err := column.Scan(value)
	*n.into = column.V
	if !column.Valid {
		*n.into = n.fallback
	}
	return err
}

// timestamp is a destination for Scan that reads what SQLite's datetime() wrote.
type timestamp struct{ into *time.Time }

func (t timestamp) Scan(value any) (err error) {
	if text, ok := value.(string); ok {
		*t.into, err = time.Parse(time.DateTime, text)
	}
	return err
}
