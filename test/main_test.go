// Package test runs the built binary against real servers.
package test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testtool"
)

var (
	binary string
	// shared has no controllers, so that nothing but podsweep removes a pod.
	shared  *testcluster.Cluster
	gateway *testcluster.Process

	// controlled also has the Job, garbage and disruption controllers.
	controlled = sync.OnceValues(func() (*testcluster.Cluster, error) {
		cluster, err := testcluster.Start()
		if err != nil {
			return nil, err
		}
		toStop = append(toStop, cluster)
		return cluster, cluster.StartControllers()
	})
	toStop []*testcluster.Cluster
)

func TestMain(m *testing.M) {
	if err := withServers(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withServers(m *testing.M) (err error) {
	if shared, err = testcluster.Start(); err != nil {
		return err
	}
	defer func() {
		for _, cluster := range append(toStop, shared) {
			err = errors.Join(err, cluster.Stop())
		}
	}()
	if err := shared.ExemptServiceAccounts(context.Background()); err != nil {
		return err
	}
	flags := []string{"-ldflags=-X main.version=v0.0.0-test"}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	if binary, err = testtool.Build("podsweep", shared.Dir, flags...); err != nil {
		return err
	}
	if gateway, err = testcluster.StartWebServer(context.Background(), "pushgateway"); err != nil {
		return err
	}
	defer gateway.Stop()
	if m.Run() != 0 {
		return errors.New("tests failed")
	}
	return nil
}
