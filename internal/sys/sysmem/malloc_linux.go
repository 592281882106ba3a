package sysmem

/*
#include <malloc.h>
#include <sys/resource.h>

// The GNU C library reserves 64 MiB of addresses for each thread, at any time. Under
// "ulimit -v" that would take the room that was counted on, so there the threads share.
__attribute__((constructor)) static void shareMallocArena(void) {
#ifdef M_ARENA_MAX
	struct rlimit limit;
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
#endif
}
*/
import "C"
