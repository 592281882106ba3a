package sysmem

import (
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestTheLeastKnownLimitCounts(t *testing.T) {
	gib := func(n uint64) memlimit.Provider { return memlimit.Limit(n << 30) }
	unknown := func() (uint64, error) { return 0, memlimit.ErrNoLimit }
	for name, c := range map[string]struct {
		machine, container memlimit.Provider
		want               int
	}{
		"no container":                {gib(8), unknown, 6144},
		"a small container":           {gib(8), gib(1), 768},
		"a limit beyond the machine":  {gib(8), gib(32), 6144},
		"a machine beyond all tables": {gib(1024), unknown, 65536},
		"nothing known":               {unknown, unknown, 65536},
	} {
		if got := maxTableMB(c.machine, c.container); got != c.want {
			t.Errorf("%s: %d MiB, want %d", name, got, c.want)
		}
	}
}
