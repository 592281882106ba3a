// Package sysmem says how much memory a table or a set of data may take. Go cannot
// recover from an allocation that the system refuses, so the size has to be checked first.
package sysmem

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const ceilingMB = 1 << 16

var limits = []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup}

// MaxTableMB returns the largest sensible table, in MiB: three quarters of the
// machine's memory or of a container's limit, and never more than 64 GiB.
func MaxTableMB() int { return maxTableMB(limits...) }

func maxTableMB(limits ...memlimit.Provider) int { return min(roomMB(limits...), ceilingMB) }

// roomMB heeds the least of the limits that are known.
func roomMB(limits ...memlimit.Provider) int {
	most := uint64(math.MaxInt32)
	for _, limit := range limits {
		if bytes, err := limit(); err == nil {
			most = min(most, bytes>>20*3/4)
		}
	}
	return int(most)
}
