// Command playground runs the temporary cluster that the manual's examples
// show, until it is interrupted.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testscene"
	"podsweep/internal/testkit/testtool"
)

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := play(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context) (err error) {
	cluster, err := testcluster.Start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	scene, err := testscene.Start(ctx, cluster)
	if err != nil {
		return err
	}
	defer scene.Close()
	podsweep, err := testtool.Build("podsweep", cluster.Dir)
	if err = errors.Join(err, scene.Reset(ctx)); err != nil {
		return err
	}
	fmt.Printf("A temporary cluster is running. Press Ctrl-C to remove it. In another terminal, type:\n\n  export KUBECONFIG=%s PATH=%s:%s:$PATH\n",
		scene.Kubeconfig, filepath.Dir(podsweep), filepath.Dir(cluster.Kubectl))
	<-ctx.Done()
	return nil
}
