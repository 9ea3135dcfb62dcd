package main

import (
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// The garbage that may gather between two collections. With less, a scan would
// collect after every few pods. More would double a plan's records, which all
// stay until the end.
const (
	leastGarbage = 10 << 20
	mostGarbage  = 20 << 20
	// leastGCPercent bounds the collector's work on a very large plan.
	leastGCPercent = 25
)

func limitMemory() {
	if os.Getenv("GOGC") == "" {
		tuneAfterNextCollection()
	}
	// The collector works harder as the container fills up, and the last quarter
	// is for the binary's own pages. Outside a container there is no limit to find.
	_, _ = memlimit.Set(memlimit.WithRatio(0.75), memlimit.WithLogger(slog.New(slog.DiscardHandler)))
}

// tuneAfterNextCollection sets GOGC anew each time, from the heap that is live.
func tuneAfterNextCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		// Go treats a smaller heap as one of 4 MiB.
		size := max(live[0].Value.Uint64(), 4<<20)
		garbage := min(max(size*6/10, leastGarbage), mostGarbage)
		debug.SetGCPercent(max(int(100*garbage/size), leastGCPercent))
		tuneAfterNextCollection()
	}, struct{}{})
}
