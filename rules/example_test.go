package rules_test

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/rules"
)

const rulesFile = `
rules:
  - name: failed
    phase: Failed
    olderThan: 1d
  - name: last-failure
    action: keep
    newest: 1
`

func Example() {
	set, err := rules.Load([]rules.Source{{Name: "rules.yaml", Data: []byte(rulesFile)}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	ctx, now := context.Background(), time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)

	// These rules look nothing up, so they need no resolver.
	evaluator := set.NewEvaluator(nil, types.NamespacedName{}, now)
	for _, days := range []int{5, 2, 3} {
		name := fmt.Sprint("build-", days)
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.NewTime(now.AddDate(0, 0, -days))},
			Status:     corev1.PodStatus{Phase: corev1.PodFailed},
		}
		err := evaluator.Add(ctx, pod, func(v rules.Verdict) {
			fmt.Printf("%s: %s by %s (%s)\n", name, v.Decision, v.Rule, v.Reason)
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	if err := evaluator.Finish(ctx); err != nil {
		log.Fatal(err)
	}
	// Output:
	// build-5: delete by failed (Failed, age 5d, past 1d)
	// build-3: delete by failed (Failed, age 3d, past 1d)
	// build-2: keep by last-failure (among the 1 newest of its namespace)
}
