package test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	. "podsweep/internal/testkit/testpod"
)

// A churn changes pods under a sweep, and remembers which must then survive.
type churn struct {
	*world
	random *rand.Rand
	needed map[string]types.UID
}

func (c *churn) step(i int) {
	name := fmt.Sprintf("leak-%03d", c.random.IntN(120))
	switch action := c.random.IntN(4); {
	case action == 0:
		c.seed(Succeeded(fmt.Sprint("late-leak-", i), day))
	case c.needed[name] != "":
	case action == 1:
		// A pod that was pinned before its delete landed is needed.
		patch := []byte(`{"metadata":{"labels":{"pinned":"yes"}}}`)
		if pod, err := c.pods().Patch(c.Context(), name, types.MergePatchType, patch, metav1.PatchOptions{}); err == nil && pod.DeletionTimestamp == nil {
			c.needed[name] = pod.UID
		}
	default:
		_ = c.remove(name)
		if pod, err := c.pods().Create(c.Context(), Running(name, 0).In(c.namespace).Pod, metav1.CreateOptions{}); err == nil {
			c.needed[name] = pod.UID
		}
	}
}

// randomFaults spoils one request in eight.
func randomFaults(random *rand.Rand) fault {
	slow := func(out http.ResponseWriter, _ request, forward func(http.ResponseWriter)) {
		time.Sleep(300 * time.Millisecond)
		forward(out)
	}
	faults := []fault{answer(429, ""), answer(429, "1"), answer(500, ""), answer(503, ""), loseReply, slow, withClock(-3 * hour), halfReply}
	var mu sync.Mutex
	return func(out http.ResponseWriter, r request, forward func(http.ResponseWriter)) {
		mu.Lock()
		i := random.IntN(8 * len(faults))
		mu.Unlock()
		// The last fault turns any answer into a 200, which would be a lie about a delete.
		if i >= len(faults) || i == len(faults)-1 && r.IsRemoval() {
			forward(out)
		} else {
			faults[i](out, r, forward)
		}
	}
}

func TestRandomFaultsWhilePodsChange(t *testing.T) {
	const rate, limit = 50, 40
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t)
			w.seed(leaks(120)...)
			c := &churn{w, rand.New(rand.NewPCG(seed, 1)), map[string]types.UID{}}
			w.proxy.Inject(randomFaults(rand.New(rand.NewPCG(seed, 2))))
			for round := range 2 {
				w.proxy.Forget()
				run := w.start("run", "-o", "json", "--page-size", "25", "--rate", fmt.Sprint(rate), "--max-deletes", fmt.Sprint(limit))
				for i := range 40 {
					c.step(round*100 + i)
					time.Sleep(40 * time.Millisecond)
				}
				// Either status may be right, so expectSound checks it against the report.
				_ = run.Wait()
				c.expectSound(run.report(), run.ProcessState.ExitCode(), limit)
				w.expectRate(rate)
			}

			w.proxy.Inject(nil)
			w.sweep(0, "--rate", "unlimited")
			left := must(w.pods().List(w.Context(), metav1.ListOptions{})).Items
			for _, pod := range left {
				if c.needed[pod.Name] != pod.UID || pod.DeletionTimestamp != nil {
					t.Errorf("%s should be gone, or has been marked for deletion", pod.Name)
				}
			}
			if len(left) != len(c.needed) {
				t.Errorf("%d pods are left, and %d are needed", len(left), len(c.needed))
			}
		})
	}
}

func (c *churn) expectSound(r report, status, limit int) {
	there := map[string]bool{}
	for _, pod := range must(c.pods().List(c.Context(), metav1.ListOptions{})).Items {
		there[string(pod.UID)] = true
	}
	spent := 0
	for _, pod := range r.Pods {
		if pod.Outcome == "deleted" || strings.Contains(pod.Reason, "may have removed it") {
			spent++
		}
		if (pod.Outcome == "deleted" || pod.Outcome == "gone") && there[pod.UID] {
			c.Errorf("%s is reported as %s, but is there", pod.Name, pod.Outcome)
		}
	}
	if spent > limit || spent == 0 && r.Summary.Success {
		c.Errorf("%d removals under a cap of %d", spent, limit)
	}
	want := 0
	if r.Summary.Outcomes["failed"]+len(r.Summary.Errors) > 0 {
		want = 1
	}
	if status != want {
		c.Errorf("exit status %d, want %d after %+v", status, want, r.Summary)
	}
}
