package sweep

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"podsweep/internal/kube"
	"podsweep/internal/testkit/testpod"
)

// Failures of many kinds have nothing in common, so their suspect covers every
// pod. A busy server also makes some healthy pods stall.
func TestNoHealthyPodIsGivenUpAmongManyKindsOfSickOnes(t *testing.T) {
	labelled := func(label string) func(int, testpod.Pod) { return func(_ int, pod testpod.Pod) { pod.Label(label) } }
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			c := newSickCluster(40, false,
				sickness{count: 70, shape: func(_ int, pod testpod.Pod) { pod.OnNode("sick") }, takes: 10 * time.Second, err: errWebhook, inArchive: true},
				sickness{count: 300, shape: inNamespace, takes: 10 * time.Second, err: errWebhook},
				sickness{count: 400, shape: func(_ int, pod testpod.Pod) { pod.In("budget").Label("app=budget") }, err: kube.ErrBudget},
				sickness{count: 20, shape: labelled(fmt.Sprint("denied=", seed)), err: errWebhook},
				sickness{count: 20, shape: labelled(fmt.Sprint("refused=", seed)), err: kube.ErrNotNow},
			)
			var mu sync.Mutex
			random := rand.New(rand.NewPCG(seed, 1))
			lag := func() time.Duration {
				mu.Lock()
				defer mu.Unlock()
				return time.Duration(random.ExpFloat64() * float64(seed%10) * float64(200*time.Millisecond))
			}
			answer, saving := c.answer, c.saving
			c.answer = func(ctx context.Context, name string) (kube.Effect, error) {
				time.Sleep(lag())
				return answer(ctx, name)
			}
			c.saving = func(pod *Pod) error {
				time.Sleep(lag())
				return saving(pod)
			}
			if c.run(t, 1000, true); len(c.healthyGone) != 40 {
				t.Errorf("seed %d: %d healthy pods went, the last after %s", seed, len(c.healthyGone), c.lastHealthy)
			}
		})
	}
}
