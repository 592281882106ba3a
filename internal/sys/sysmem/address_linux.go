package sysmem

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// arenaBytes is the step in which Go reserves addresses.
const arenaBytes = 64 << 20

// addressRoomMB returns half of what "ulimit -v" and "ulimit -d" leave, as threads that
// start later take addresses too, and Go gives none back that a freed table had.
func addressRoomMB() int {
	var all, unused, data uint64 // pages
	text, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(text), &all, &unused, &unused, &unused, &unused, &data)
	all += uint64(arenaBytes / os.Getpagesize())
	room := uint64(math.MaxInt32)
	for resource, pages := range map[int]uint64{syscall.RLIMIT_AS: all, syscall.RLIMIT_DATA: data} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			room = min(room, (limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())))>>20/2)
		}
	}
	return int(room)
}
