package store

import (
	"context"
	"database/sql"
)

// CacheKey names a search whose result is worth keeping.
type CacheKey struct {
	// Searcher stands for an engine with its weights, options and limit.
	Searcher string
	Position string
}

// Cached returns the result that [DB.Cache] filed under a key, or nil.
func (db *DB) Cached(ctx context.Context, key CacheKey) ([]byte, error) {
	rows, err := queryAll(ctx, db, scanValue[[]byte],
		`SELECT result FROM search_cache WHERE searcher = ? AND position = ?`, key.Searcher, key.Position)
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], err
}

// Cache files the results of searches, which are text.
func (db *DB) Cache(ctx context.Context, results map[CacheKey][]byte) error {
	return db.update(ctx, func(tx *sql.Tx) error {
		for key, result := range results {
			if _, err := tx.Exec(`REPLACE INTO search_cache VALUES (?, ?, ?)`, key.Searcher, key.Position, string(result)); err != nil {
				return err
			}
		}
		return nil
	})
}
