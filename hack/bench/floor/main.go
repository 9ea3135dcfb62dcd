// Command floor is the least that client-go needs to delete a namespace's
// finished pods: no rules, guards, order, log or report. It starts deleting
// while it is still listing, which a careful sweeper may not. With "jobs"
// after the namespace, it then deletes the Jobs there.
package main

import (
	"context"
	"log"
	"os"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
)

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	check(err)
	config.QPS, config.ContentType, config.DisableCompression = -1, runtime.ContentTypeProtobuf, true
	client, err := kubernetes.NewForConfig(config)
	check(err)
	ctx, pods, jobs := context.Background(), client.CoreV1().Pods(os.Args[1]), client.BatchV1().Jobs(os.Args[1])

	deletes := make(chan func() error, 10_000)
	var workers sync.WaitGroup
	for range 32 {
		workers.Go(func() {
			for send := range deletes {
				check(send())
			}
		})
	}
	options := metav1.ListOptions{Limit: 500, FieldSelector: "status.phase=Succeeded"}
	for more := true; more; more = options.Continue != "" {
		list, err := pods.List(ctx, options)
		check(err)
		for i := range list.Items {
			name := list.Items[i].Name
			deletes <- func() error { return pods.Delete(ctx, name, metav1.DeleteOptions{}) }
		}
		options.Continue = list.Continue
	}
	options, background := metav1.ListOptions{Limit: 500}, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	for more := len(os.Args) > 2; more; more = options.Continue != "" {
		list, err := jobs.List(ctx, options)
		check(err)
		for i := range list.Items {
			name := list.Items[i].Name
			deletes <- func() error { return jobs.Delete(ctx, name, background) }
		}
		options.Continue = list.Continue
	}
	close(deletes)
	workers.Wait()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
