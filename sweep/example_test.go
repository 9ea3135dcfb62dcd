package sweep_test

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/rules"
	"podsweep/sweep"
)

// This plans a sweep of three pods. With a Cluster from Connect in place of
// Offline, and without At, Apply would then remove the oldest.
func Example() {
	set, err := rules.Load([]rules.Source{{Name: "rules.yaml", Data: []byte("rules: [{name: failures, phase: Failed, olderThan: 1d}]")}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	now := time.Date(2026, time.March, 10, 0, 0, 0, 0, time.UTC)
	pods := func(yield func(*corev1.Pod, error) bool) {
		for name, days := range map[string]int{"today": 0, "last-week": 7, "this-week": 3} {
			pod := &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: "ci", Name: name, CreationTimestamp: metav1.NewTime(now.AddDate(0, 0, -days))},
				Status:     corev1.PodStatus{Phase: corev1.PodFailed},
			}
			if !yield(pod, nil) {
				return
			}
		}
	}

	plan := sweep.Plan(context.Background(), sweep.Offline(pods), set, sweep.Options{Namespaces: []string{"ci"}, MaxDeletes: 1, At: now})
	for _, pod := range plan.Pods {
		fmt.Printf("%s: %s (%s)\n", pod.Name, pod.Outcome, pod.Reason())
	}
	// Output:
	// last-week: would-delete (Failed, age 7d, past 1d)
	// this-week: deferred (over the cap of 1; Failed, age 3d, past 1d)
}
