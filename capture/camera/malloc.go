package camera

/*
#include <malloc.h>

static void mapLargeBlocks(void) {
#ifdef __GLIBC__
	mallopt(M_MMAP_THRESHOLD, 4 << 20);
	mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

static void trim(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
*/
import "C"

// Left to itself, glibc keeps freed blocks of up to 32 MiB in each thread's arena, so a 4K video's frames would outlast it.
func init() { C.mapLargeBlocks() }

// releaseFreed gives the system what a decoder's smaller blocks have left in those arenas.
func releaseFreed() { C.trim() }
