package web

import (
	"context"
	"fmt"
	"math"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
)

// paging is a place in a long list of findings.
type paging struct {
	Total, Page, Pages int
	Previous, Next     string // addresses
}

// readPage returns the findings on the page that a field names, or on the last.
func readPage(ctx context.Context, db *library, f *form, filter store.FindingFilter, field string, size int) (p paging, records []*horizon.Record, err error) {
	if p.Total, err = db.CountFindings(ctx, filter); err != nil {
		return p, nil, err
	}
	p.Pages = max(1, (p.Total+size-1)/size)
	if p.Page = min(f.number(field, 1, 1, math.MaxInt32), p.Pages); p.Page > 1 {
		p.Previous = f.With(field, fmt.Sprint(p.Page-1))
	}
	if p.Page < p.Pages {
		p.Next = f.With(field, fmt.Sprint(p.Page+1))
	}
	filter.Offset, filter.Limit = (p.Page-1)*size, size
	records, err = horizon.List(ctx, db.DB, filter)
	return p, records, err
}
