// Command floor is the least that client-go needs to delete a namespace's
// finished pods: no rules, guards, order, log or report. It starts deleting
// while it is still listing, which a careful sweeper may not.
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
	ctx, pods := context.Background(), client.CoreV1().Pods(os.Args[1])

	names := make(chan string, 10_000)
	var workers sync.WaitGroup
	for range 32 {
		workers.Go(func() {
			for name := range names {
				check(pods.Delete(ctx, name, metav1.DeleteOptions{}))
			}
		})
	}
	options := metav1.ListOptions{Limit: 500, FieldSelector: "status.phase=Succeeded"}
	for more := true; more; more = options.Continue != "" {
		list, err := pods.List(ctx, options)
		check(err)
		for i := range list.Items {
			names <- list.Items[i].Name
		}
		options.Continue = list.Continue
	}
	close(names)
	workers.Wait()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
