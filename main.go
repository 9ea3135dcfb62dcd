// Command podsweep removes the pods that nothing else will, and never one that
// is still needed.
package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // The image has no zone files, and when may name a time zone.

	"github.com/KimMachineGun/automemlimit/memlimit"

	"podsweep/internal/cli"
	"podsweep/internal/terminal"
)

// version is set by the linker for a release.
var version string

func main() {
	limitMemory()
	streams := cli.Streams{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		OutScreen: terminal.Of(os.Stdout), ErrScreen: terminal.Of(os.Stderr),
		OpenTerminal: terminal.Open,
	}
	status := cli.Main(untilSignal(), os.Args, streams, buildVersion())
	runtime.KeepAlive(heapBallast)
	os.Exit(status)
}

// untilSignal ends at the first SIGINT or SIGTERM, which leaves time to report.
// A second one kills the process.
func untilSignal() context.Context {
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The cause of signalled would read "terminated signal received" in the report.
	ctx, cancel := context.WithCancelCause(context.Background())
	context.AfterFunc(signalled, func() {
		stop()
		cancel(errors.New("the run was interrupted"))
	})
	return ctx
}

// heapBallast is never touched, so it takes no real memory. It counts as live
// heap, and so keeps the collector from running after every few pods of a scan.
var heapBallast []byte

func limitMemory() {
	// The plan's records stay in memory until the end, and by default the heap would grow
	// to twice their size.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
		heapBallast = make([]byte, 8<<20)
	}
	// The collector works harder as the container fills up, and the last quarter
	// is for the binary's own pages. Outside a container there is no limit to find.
	_, _ = memlimit.Set(memlimit.WithRatio(0.75), memlimit.WithLogger(slog.New(slog.DiscardHandler)))
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
