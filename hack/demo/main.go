// Command demo sweeps a throwaway cluster from start to end. Run it from the
// top of the repository, as "make demo" does.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testpod"
	"podsweep/internal/testkit/testtool"
)

const namespace = "demo"

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	err := demo(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func pods() []testpod.Pod {
	const hour, day = time.Hour, testpod.Day
	all := []testpod.Pod{
		// The leaks.
		testpod.Failed("automation-job-101-deleted-record", 3*day).AWX(),
		testpod.Succeeded("automation-job-102-inventory-sync", 5*hour).AWX(),
		testpod.Succeeded("automation-job-103-with-owner", 6*hour).AWX().OwnedBy("awx.ansible.com/v1beta1", "AWX", "awx"),
		testpod.Succeeded("airflow-job-operator", 2*day).Label("kubernetes_pod_operator=True"),
		testpod.Succeeded("argo-step-read", 4*hour).Argo("true"),
		testpod.Pending("cannot-mount", "ContainerCreating", 8*hour),
		// The pods that must stay.
		testpod.Running("automation-job-104-running", 40*hour).AWX(),
		testpod.Succeeded("automation-job-105-just-ended", time.Minute).AWX(),
		testpod.Failed("automation-job-106-marked-keep", 9*day).AWX().Label("podsweep/keep=true"),
		testpod.Failed("automation-job-107-terminating", 2*day).AWX().Container("main", testpod.Exited(137, 2*day)).
			Finalizer("example.com/slow").Terminating(25 * hour),
		testpod.Succeeded("airflow-task-unread", 3*hour).Label("kubernetes_pod_operator=True"),
		testpod.Succeeded("argo-step-unread", 9*day).Argo("false"),
		testpod.Unscheduled("waits-for-a-node", 8*hour),
	}
	for _, pod := range all {
		pod.In(namespace)
	}
	return all
}

const rules = `version: 1
presets: [awx, airflow, argo, stuck-pending]
rules:
  - name: anything-finished
    olderThan: 1w
`

func demo(ctx context.Context) (err error) {
	heading("Starting etcd, kube-apiserver and a Pushgateway on loopback")
	cluster, err := testcluster.Start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	gateway, err := testcluster.StartWebServer(ctx, "pushgateway")
	if err != nil {
		return err
	}
	defer gateway.Stop()
	podsweep, err := testtool.Build("podsweep", cluster.Dir)
	if err != nil {
		return err
	}
	err = errors.Join(cluster.CreateNamespace(ctx, namespace, nil), cluster.Seed(ctx, slices.Values(pods())),
		os.WriteFile(cluster.Dir+"/rules.yaml", []byte(rules), 0o600))
	if err != nil {
		return err
	}

	for _, step := range []struct{ title, line string }{
		{"Leaked pods, and pods that must stay", "kubectl get pods -n demo"},
		{"The rules", "cat rules.yaml"},
		{"The plan", "podsweep plan -f rules.yaml -n demo"},
		{"The sweep", "podsweep run -f rules.yaml -n demo -o table --log-level warn --pushgateway-url " + gateway.URL},
		{"What is left", "kubectl get pods -n demo"},
	} {
		heading(step.title)
		fmt.Println("$", step.line)
		words := strings.Fields(step.line)
		program := strings.NewReplacer("kubectl", cluster.Kubectl, "podsweep", podsweep).Replace(words[0])
		command := exec.CommandContext(ctx, program, words[1:]...)
		command.Dir, command.Stdout, command.Stderr = cluster.Dir, os.Stdout, os.Stderr
		command.Env = testtool.CleanEnvironment(cluster.Dir, "KUBECONFIG="+cluster.Kubeconfig, "NO_COLOR="+os.Getenv("NO_COLOR"), "TERM="+os.Getenv("TERM"))
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s: %w", step.line, err)
		}
	}
	fmt.Println("(cannot-mount has been deleted; with no kubelet here to confirm that, it shows as Terminating.)")

	heading("The pushed metrics, without the zeros")
	metrics, err := gateway.Get(ctx, "/metrics")
	for line := range strings.Lines(metrics) {
		if strings.HasPrefix(line, "podsweep_") && !strings.HasSuffix(line, " 0\n") {
			fmt.Print(line)
		}
	}
	heading("Stopping the servers")
	return err
}

func heading(title string) { fmt.Printf("\n== %s\n", title) }
