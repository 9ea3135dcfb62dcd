// Command bench measures podsweep against kubectl and a bare client-go loop, on
// a real control plane. It prints Markdown. docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testtool"
)

var (
	rounds = flag.Int("rounds", 7, "times to run each contender; scale and pages run at most 3")
	suites = flag.String("suites", "input,race-10k,race-100k,scale", "the suites to run; there are also pages and drain")
	most   = flag.Int("pods", 150_000, "pods in the scale, pages and drain suites")

	baseline = flag.String("baseline", "", "`path` of another podsweep binary, to compare with in the race and scale suites")
	growth   = flag.Bool("growth", true, "in the scale suite, also sweep a tenth of the pods ten times in each round")
	rows     = flag.String("rows", "", "the rows of the scale suite to run, or all: "+strings.Join(scaleRowIDs(), ","))
)

// A bench is a cluster of one suite's own, and the programs to run on it.
type bench struct {
	ctx                      context.Context
	cluster                  *testcluster.Cluster
	podsweep, floor, measure string
	// baseline is empty unless there is another podsweep to compare with.
	baseline string
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "podsweep-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := &bench{ctx: ctx}
	if *baseline != "" {
		// The programs run in the cluster's directory.
		if b.baseline, err = filepath.Abs(*baseline); err == nil {
			_, err = exec.LookPath(b.baseline)
		}
		if err != nil {
			return fmt.Errorf("-baseline needs the path of a podsweep binary: %w", err)
		}
	}
	// As for a release.
	err = os.Setenv("CGO_ENABLED", "0")
	for pkg, binary := range map[string]*string{"podsweep": &b.podsweep, "podsweep/hack/bench/floor": &b.floor, "podsweep/hack/bench/measure": &b.measure} {
		if err == nil {
			*binary, err = testtool.Build(pkg, dir, "-trimpath", "-ldflags=-s -w")
		}
	}
	known := map[string]func() error{
		"input":     b.input,
		"race-10k":  func() error { return b.race(10_000) },
		"race-100k": func() error { return b.race(100_000) },
		"scale":     b.scale,
		"pages":     b.pages,
		"drain":     b.drain,
	}
	for name := range strings.SplitSeq(*suites, ",") {
		if err != nil {
			break
		}
		if known[name] == nil {
			return fmt.Errorf("there is no suite %q", name)
		}
		if b.cluster, err = testcluster.Start(); err == nil {
			// A suite may replace its cluster.
			err = known[name]()
			err = errors.Join(err, b.cluster.Stop())
		}
	}
	return err
}
