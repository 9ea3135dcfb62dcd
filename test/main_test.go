// Package test runs the built binary against real servers.
package test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
		cluster, err := startUntilTheEnd()
		if err != nil {
			return nil, err
		}
		return cluster, cluster.StartControllers()
	})
	// spare serves one test at a time; see wholeCluster. It has no watch cache,
	// which would go on serving a continue token that has expired.
	spare = sync.OnceValues(func() (*testcluster.Cluster, error) { return startUntilTheEnd("watch-cache=false") })

	// raceBinary ends with status 66 if it meets a data race.
	raceBinary = sync.OnceValues(func() (string, error) {
		return testtool.Build("podsweep", filepath.Join(shared.Dir, "race"), "-race")
	})

	started struct {
		sync.Mutex
		clusters []*testcluster.Cluster
	}
)

// startUntilTheEnd starts a cluster that is stopped after the last test.
func startUntilTheEnd(flags ...string) (*testcluster.Cluster, error) {
	cluster, err := testcluster.Start(flags...)
	if err != nil {
		return nil, err
	}
	started.Lock()
	defer started.Unlock()
	started.clusters = append(started.clusters, cluster)
	return cluster, nil
}

func TestMain(m *testing.M) {
	if err := withServers(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withServers(m *testing.M) (err error) {
	if shared, err = startUntilTheEnd(); err != nil {
		return err
	}
	defer func() {
		for _, cluster := range started.clusters {
			err = errors.Join(err, cluster.Stop())
		}
	}()
	if err := shared.ExemptServiceAccounts(context.Background()); err != nil {
		return err
	}
	if binary, err = testtool.Build("podsweep", shared.Dir, "-ldflags=-X main.version=v0.0.0-test"); err != nil {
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
