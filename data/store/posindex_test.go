package store

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestABlockKnowsWhereItsBitsDoNotSuffice(t *testing.T) {
	const hash, twin, other = 7<<50 | 5<<12, 7<<50 | 1<<40 | 5<<12, 8<<50 | 5<<12
	var builder indexBuilder
	for _, h := range []uint64{hash, other, twin, other} {
		builder.Add(h)
		builder.EndGame()
	}
	if block := builder.Build(); !block.IsMixed(hash) || !block.IsMixed(twin) || block.IsMixed(other) {
		t.Errorf("the mixed ones are %#x", block.mixed)
	}
}

func TestABlockFindsWhatAPlainSearchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The first and last buckets, and two hashes that share a bucket.
	hashes := []uint64{0, ^uint64(0), 1 << 63, 1<<63 | 1<<12}
	for range 200 {
		hashes = append(hashes, random.Uint64())
	}
	var builder indexBuilder // used again, so each block must forget the last
	for _, size := range []int{blockGames, 3, 0} {
		games := make([][]uint64, size)
		for n := range games {
			for range random.IntN(6) {
				hash := hashes[random.IntN(len(hashes))]
				games[n] = append(games[n], hash)
				builder.Add(hash)
			}
			builder.EndGame()
		}
		block := builder.Build()
		if block.Games != size {
			t.Fatalf("a block of %d games counts %d", size, block.Games)
		}
		for _, hash := range hashes {
			found := make([]bool, size)
			block.Mark(hash, found)
			for n, game := range games {
				if found[n] != slices.Contains(game, hash) {
					t.Fatalf("game %d of %d, hash %#x: found is %v", n, size, hash, found[n])
				}
			}
		}
	}
}
