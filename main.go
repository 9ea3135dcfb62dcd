// Command podsweep removes the pods that nothing else will, and never one that
// is still needed.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // The image has no zone files, and when may name a time zone.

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
	os.Exit(cli.Main(untilSignal(), os.Args, streams, buildVersion()))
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

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
