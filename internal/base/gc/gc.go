// Package gc keeps the garbage collector out of the program's start, and of a small job. It is imported for that
// effect, and depends on so little that it is initialised before the large libraries.
package gc

import (
	"runtime"
	"runtime/debug"
)

// firstPercent puts the first collection at 64 MiB, where the default of 100 has it at 4.
const firstPercent = 1600

// untouched takes no memory, but the collector counts it, and so runs less often while the heap is small.
var untouched []byte

func init() {
	usual := debug.SetGCPercent(firstPercent)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
	untouched = make([]byte, 24<<20)
	runtime.KeepAlive(untouched)
}
