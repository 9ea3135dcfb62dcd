package test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"podsweep/internal/duration"
	. "podsweep/internal/testkit/testpod"
	"podsweep/internal/testkit/testsick"
)

// A sickWorld has healthy pods, and older ones that cannot be removed.
type sickWorld struct {
	*world
	site *testsick.Site
	// limit is the time that sweepUntilGone gives a run.
	limit time.Duration
}

const healthyPods = 40

var (
	guarded        = map[string]string{"guarded": "true"}
	hungWebhook    = testsick.BehindWebhook(testsick.Webhook{Answer: testsick.Hang})
	hungForALabel  = testsick.BehindWebhook(testsick.Webhook{Answer: testsick.Hang, Labels: guarded})
	denyingWith500 = testsick.BehindWebhook(testsick.Webhook{Answer: testsick.Deny(http.StatusInternalServerError), Labels: guarded})
)

// To try each sick pod in turn would take longer than the run has.
var sickCases = map[string]func(w sickWorld){
	"a hung kubelet": func(w sickWorld) {
		w.beside(testsick.OnHungKubelet, 70)
		w.sweepUntilHealthyAreGone("--archive-dir", "archive")
		for _, pod := range w.site.Healthy {
			if log := w.archived(pod)["main.log"]; log != testsick.Log(pod.Name) {
				w.Errorf("the archived log of %s is %q", pod.Name, log)
			}
		}
	},
	"a hung webhook for a namespace":   isolates(hungWebhook, 300),
	"a hung webhook for a label":       isolates(hungForALabel, 300),
	"a budget in another namespace":    isolates(testsick.UnderBudget, 800),
	"a budget over many controllers":   isolates(testsick.UnderBudgetAmongHealthy, 800),
	"a webhook that refuses evictions": refusedEvictionsAreBlocked,
	"owners whose reads hang": func(w sickWorld) {
		w.beside(testsick.WithHungOwners, 16)
		w.sweep(0, "--timeout", "2m").counts(counts{"deleted": healthyPods, "blocked": 16})
		w.expectOldestFirst()
	},
	"several at once": func(w sickWorld) {
		w.beside(testsick.OnHungKubelet, 70)
		w.beside(hungWebhook, 300)
		w.beside(testsick.UnderBudget, 400)
		w.beside(denyingWith500, 20)
		w.beside(testsick.RefusingEviction, 20)
		// Among so many kinds, the healthy pods have to be searched for.
		w.limit = 5 * time.Minute
		w.sweepUntilHealthyAreGone("--archive-dir", "archive")
	},
	"denials do not spend the cap": func(w sickWorld) {
		w.beside(denyingWith500, 20)
		run := w.sweep(1, "--max-deletes", "20").says("denied the request").neverSays("may have removed it")
		// Which ones go depends on whether a busy server makes healthy pods stall too.
		if deleted, left := run.report().Summary.Outcomes["deleted"], len(w.left(w.namespace)); deleted != 20 || left != 40 {
			w.Errorf("%d pods are deleted and %d left, want 20 and 40", deleted, left)
		}
		w.expectSickStay(run, "failed", "deferred")
	},
	"a hung webhook spends only a share of the cap": func(w sickWorld) {
		w.beside(hungWebhook, 300)
		run := w.sweepUntilGone(w.site.Healthy[:15], "--max-deletes", "30")
		spent := 0
		for _, pod := range run.report().Pods {
			if pod.Outcome == "deleted" || strings.Contains(pod.Reason, "may have removed it") {
				spent++
			}
		}
		if spent > 30 {
			w.Errorf("%d removals under a cap of 30", spent)
		}
		w.expectOldestFirst()
	},
	"a webhook with a time-out of 30 s": func(w sickWorld) {
		w.beside(testsick.BehindWebhook(testsick.Webhook{Answer: testsick.Hang, Timeout: 30 * time.Second}), 40)
		run := w.sweep(1, "--timeout", "2m").says("failed calling webhook").neverSays("out of reach", "stopped early")
		w.expectHealthyGone(run)
		w.expectSickStay(run, "failed", "deferred")
	},
	"a hung webhook that fails open": func(w sickWorld) {
		w.beside(testsick.BehindWebhook(testsick.Webhook{Answer: testsick.Hang, FailOpen: true}), 3)
		w.sweep(0).counts(counts{"deleted": healthyPods + 3})
		w.expectLeftIn(w.site.Namespaces[1])
	},
	"three seats": func(w sickWorld) {
		w.check(w.site.ThreeSeats(w.namespace, "sweeper"))
		w.seed(leaks(40)...)
		w.sweep(0).counts(counts{"deleted": healthyPods + 40})
		w.expectLeft()
		if len(w.removals()) == healthyPods+40 {
			w.Error("the priority level rejected no request")
		}
	},
}

func TestSickNeighbours(t *testing.T) {
	t.Parallel()
	// The cases mostly wait, so they all run at once, whatever -parallel says.
	var cases sync.WaitGroup
	for name, run := range sickCases {
		cases.Go(func() {
			t.Run(name, func(t *testing.T) {
				w := newSickWorld(t)
				run(w)
				w.expectRate(20)
			})
		})
	}
	cases.Wait()
}

func isolates(neighbour testsick.Neighbour, count int) func(sickWorld) {
	return func(w sickWorld) {
		w.beside(neighbour, count)
		w.sweepUntilHealthyAreGone()
		w.expectOldestFirst()
	}
}

func refusedEvictionsAreBlocked(w sickWorld) {
	w.beside(testsick.RefusingEviction, 10)
	w.seed(Running("evictable", day))
	run := w.sweep(0).counts(counts{"deleted": healthyPods + 1, "blocked": 10}).says("denied the request")
	w.expectHealthyGone(run)
	w.expectSickStay(run, "blocked")
	// A 429 that was taken for overload would be tried again, and hold the others back.
	w.expectRequests("/eviction", 11)
}

func (w *world) sickKit() *testsick.Kit {
	kit := testsick.New(w.Context(), w.cluster)
	w.Cleanup(kit.Close)
	return kit
}

func newSickWorld(t *testing.T) sickWorld {
	w := bareWorld(t, shared)
	w.rules(testsick.Rules)
	w.allowIn("", "list pods", "delete pods", "create pods/eviction", "get pods/log", "get jobs.batch")
	return sickWorld{w, must(w.sickKit().Site(w.namespace, healthyPods)), time.Minute}
}

func (w sickWorld) beside(neighbour testsick.Neighbour, count int) {
	w.Helper()
	w.check(neighbour(w.site, count))
	if w.site.OwnerGroup != "" {
		w.allowIn("", "get runs."+w.site.OwnerGroup)
	}
	w.env = []string{"PODSWEEP_NAMESPACE=" + w.site.Scope()}
}

// sweepUntilGone ends a run as soon as the pods are gone.
func (w sickWorld) sweepUntilGone(pods []Pod, args ...string) *process {
	w.Helper()
	await := must(w.site.WatchRemoval(pods))
	started := time.Now()
	run := w.start(append([]string{"run", "-o", "json", "--timeout", duration.Format(w.limit)}, args...)...)
	running, ended := context.WithCancel(w.Context())
	defer ended()
	exited := make(chan struct{})
	go func() {
		_ = run.Wait()
		// The watch may be a moment behind.
		time.AfterFunc(5*time.Second, ended)
		close(exited)
	}()
	left, err := await(running)
	w.Logf("%d pods are left after %s", left, time.Since(started))
	_ = run.Process.Signal(syscall.SIGTERM)
	<-exited
	w.check(err)
	if left > 0 {
		w.Fatalf("%d of %d healthy pods are left:\n%.3000s", left, len(pods), run.output())
	}
	return run
}

func (w sickWorld) sweepUntilHealthyAreGone(args ...string) {
	w.Helper()
	run := w.sweepUntilGone(w.site.Healthy, args...)
	w.expectHealthyGone(run)
	w.expectSickStay(run, "failed", "blocked", "deferred")
}

func (w sickWorld) expectHealthyGone(run *process) {
	w.Helper()
	got, left := run.outcomes(), w.left(w.namespace)
	for _, pod := range w.site.Healthy {
		if there := slices.Contains(left, pod.Name); got[pod.Name] != "deleted" || there {
			w.Errorf("%s is %s; it is there: %t", pod.Name, got[pod.Name], there)
		}
	}
}

func (w sickWorld) expectSickStay(run *process, allowed ...string) {
	w.Helper()
	got, there := run.outcomes(), map[string]bool{}
	for _, namespace := range w.site.Namespaces {
		for _, name := range w.left(namespace) {
			there[name] = true
		}
	}
	for _, pod := range w.site.Sick {
		if !slices.Contains(allowed, got[pod.Name]) || !there[pod.Name] {
			w.Fatalf("%s is %s, want one of %v; it is untouched: %t", pod.Name, got[pod.Name], allowed, there[pod.Name])
		}
	}
}

// expectOldestFirst allows for requests that overtake each other on a busy machine.
func (w sickWorld) expectOldestFirst() {
	w.Helper()
	const slack = 10
	var order []int
	for _, removal := range w.removals() {
		var rank int
		if _, err := fmt.Sscanf(removal.Pod(), "healthy-%d", &rank); err == nil && !slices.Contains(order, rank) {
			order = append(order, rank)
		}
	}
	for turn, rank := range order {
		if rank > turn+slack || rank < turn-slack {
			w.Fatalf("the healthy pods, numbered from the oldest, went in the order %v", order)
		}
	}
}
