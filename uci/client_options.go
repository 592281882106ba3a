package uci

import (
	"context"
	"math"
	"strconv"
)

// Number is an option that takes a number, as an engine declares it.
type Number struct {
	Name string
	// Whole is true of a spin. UCI has no type for fractions, so engines declare
	// those as strings, without a range.
	Whole bool
	// Min and Max are infinite if the engine gives none.
	Default, Min, Max float64
}

// Numbers lists the engine's spins, and those of its strings whose default is a number.
func (c *Client) Numbers() (numbers []Number) {
	numberOr := func(text string, fallback float64) float64 {
		if n, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n
		}
		return fallback
	}
	for _, d := range c.declared {
		if value := numberOr(d.fallback, math.NaN()); !math.IsNaN(value) && (d.kind == "spin" || d.kind == "string") {
			numbers = append(numbers, Number{d.name, d.kind == "spin", value, numberOr(d.low, math.Inf(-1)), numberOr(d.high, math.Inf(1))})
		}
	}
	return numbers
}

// SetOptions sets options between searches, and waits until the engine is ready. An
// option that it does not declare, or a value outside its range, ends it as any failure does.
func (c *Client) SetOptions(ctx context.Context, options ...Option) error {
	if c.err != nil {
		return c.err
	}
	if err := c.setAll(ctx, options); err != nil {
		return c.fail(err)
	}
	return nil
}
