// Package sysmem says how much memory a table may take. Go cannot recover from
// an allocation that the system refuses, so the size has to be checked first.
package sysmem

const ceilingMB = 1 << 16

// MaxTableMB returns the largest sensible table, in MiB: three quarters of the
// machine's memory where that is known, and never more than 64 GiB.
func MaxTableMB() int {
	if total := totalBytes(); total > 0 {
		return int(min(total>>20*3/4, ceilingMB))
	}
	return ceilingMB
}
