package plugin

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	maxMemory = 1 << 30
	// maxStack ends a template that calls itself long before it reaches maxMemory.
	maxStack = 32 << 20
)

// limitMemory ends the process when it has taken more than maxMemory. The runtime's own limit only makes the collector
// work harder.
func limitMemory(stderr io.Writer) {
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxMemory * 7 / 8)
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxMemory {
			_, _ = fmt.Fprintf(stderr, "fatal error: it is over the limit of %d MiB of memory\n", maxMemory>>20)
			os.Exit(2)
		}
	}
}
