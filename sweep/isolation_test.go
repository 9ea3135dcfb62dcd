package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"podsweep/internal/kube"
	"podsweep/internal/testkit/testpod"
)

// A sickness is how the removal of some pods goes wrong.
type sickness struct {
	count int
	// shape gives the sick pod of this number its traits.
	shape func(i int, pod testpod.Pod)
	// The removal takes this long and then ends so. With inArchive it is the log that does.
	takes     time.Duration
	effect    kube.Effect
	err       error
	inArchive bool
}

var (
	errWebhook = errors.New("failed calling webhook")

	inNamespace   = func(_ int, pod testpod.Pod) { pod.In("sick") }
	byLabel       = func(_ int, pod testpod.Pod) { pod.Label("app=sick") }
	everywhere    = func(i int, pod testpod.Pod) { pod.In(fmt.Sprint("team-", i)).Label("app=sick") }
	manyWorkloads = func(i int, pod testpod.Pod) {
		pod.Label("app=sick", fmt.Sprint("shard=", i/10)).OwnedBy("apps/v1", "ReplicaSet", fmt.Sprint("rs-", i/10))
	}
	onOneNode = func(i int, pod testpod.Pod) { pod.In(fmt.Sprint("team-", i%7)).OnNode("sick") }

	sicknesses = map[string]sickness{
		"a namespace's hung webhook": {count: 500, shape: inNamespace, takes: 10 * time.Second, err: errWebhook},
		"a label's slower webhook":   {count: 500, shape: byLabel, takes: 30 * time.Second, err: errWebhook},
		"a webhook for all":          {count: 500, shape: everywhere, takes: 10 * time.Second, err: errWebhook},
		"a webhook that fails open":  {count: 500, shape: inNamespace, takes: 20 * time.Second},
		"lost replies":               {count: 500, shape: inNamespace, takes: 34 * time.Second, effect: kube.Effect{Uncertain: true}, err: errWebhook},
		"a budget":                   {count: 6200, shape: manyWorkloads, err: kube.ErrBudget},
		"a hung kubelet":             {count: 70, shape: onOneNode, takes: 10 * time.Second, err: errors.New("no log"), inArchive: true},
	}
)

// A sickCluster has the default rate and concurrency, and notes when healthy pods go.
type sickCluster struct {
	*fakeCluster
	healthyGone []string
	lastHealthy time.Duration
	mostAtOnce  int
}

// newSickCluster makes the sick pods older than the healthy ones, unless mixed.
func newSickCluster(healthy int, mixed bool, all ...sickness) *sickCluster {
	var pods []testpod.Pod
	for kind, s := range all {
		for i := range s.count {
			age := 9*testpod.Day - time.Duration(i)*time.Second
			if mixed {
				age = testpod.Day - time.Duration(i*healthy/s.count)*time.Second
			}
			pods = append(pods, testpod.Succeeded(fmt.Sprintf("sick-%d-%d", kind, i), age).In("ci").OnNode(fmt.Sprint("node-", i%5)).Label("team=a"))
			s.shape(i, pods[len(pods)-1])
		}
	}
	for i := range healthy {
		pods = append(pods, testpod.Succeeded(fmt.Sprintf("healthy-%04d", i), testpod.Day-time.Duration(i)*time.Second).
			In("ci").OnNode(fmt.Sprint("node-", i%5)).Label("team=a", "app=healthy"))
	}
	c := &sickCluster{fakeCluster: withLeaks(0, pods...)}
	c.concurrency, c.latency, c.rate = 32, 10*time.Millisecond, rate.NewLimiter(20, 10)
	start, atOnce := time.Now(), 0
	var mu sync.Mutex
	suffer := func(name string, inArchive bool) (kube.Effect, error) {
		var s sickness
		var kind int
		if _, err := fmt.Sscanf(name, "sick-%d", &kind); err == nil && all[kind].inArchive == inArchive {
			s = all[kind]
		}
		mu.Lock()
		atOnce++
		c.mostAtOnce = max(c.mostAtOnce, atOnce)
		if strings.HasPrefix(name, "healthy") && !inArchive {
			c.lastHealthy = time.Since(start)
		}
		mu.Unlock()
		time.Sleep(s.takes)
		mu.Lock()
		defer mu.Unlock()
		atOnce--
		return s.effect, s.err
	}
	c.answer = func(_ context.Context, name string) (kube.Effect, error) { return suffer(name, false) }
	c.saving = func(pod *Pod) error {
		_, err := suffer(pod.Name, true)
		return err
	}
	return c
}

func (c *sickCluster) run(t *testing.T, maxDeletes int, archive bool) *Result {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	opts := capped(maxDeletes)
	if archive {
		opts.ArchiveDir = "archive"
	}
	result := c.sweep(ctx, t, opts)
	c.healthyGone = slices.DeleteFunc(slices.Clone(c.sent), func(name string) bool { return !strings.HasPrefix(name, "healthy") })
	spent := 0
	for _, pod := range result.Pods {
		if pod.Outcome == Deleted || pod.detail.effect.Uncertain {
			spent++
		}
	}
	if spent > maxDeletes || c.mostAtOnce > c.concurrency || result.Count(WouldDelete) > 0 {
		t.Errorf("%d pods under a cap of %d, %d at once, and %d with no outcome", spent, maxDeletes, c.mostAtOnce, result.Count(WouldDelete))
	}
	return result
}

func TestASickNeighbourCostsOnlyItsOwnPods(t *testing.T) {
	for name, s := range sicknesses {
		for _, mixed := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", mixed: ", mixed), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					c, start := newSickCluster(1000, mixed, s), time.Now()
					result := c.run(t, 2000, s.inArchive)
					// Alone they take 50 s.
					if len(c.healthyGone) != 1000 || c.lastHealthy > 75*time.Second || !s.inArchive && !slices.IsSorted(c.healthyGone) {
						t.Errorf("%d healthy pods went, the last after %s; in order: %t", len(c.healthyGone), c.lastHealthy, slices.IsSorted(c.healthyGone))
					}
					if extra := time.Since(start) - c.lastHealthy; s.err != nil && extra > 90*time.Second || s.err == nil && result.Count(Deleted) != 1500 {
						t.Errorf("the run went on for %s, and removed %d pods", extra, result.Count(Deleted))
					}
				})
			})
		}
	}
}

func TestSeveralSickNeighboursAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newSickCluster(100, false, sicknesses["a namespace's hung webhook"], sicknesses["a budget"], sicknesses["a hung kubelet"])
		if c.run(t, 1000, true); len(c.healthyGone) != 100 || c.lastHealthy > time.Minute {
			t.Errorf("%d healthy pods went, the last after %s", len(c.healthyGone), c.lastHealthy)
		}
	})
}

func TestSlowPodsDoNotLetHungOnesBackIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung, slow := sicknesses["a label's slower webhook"], sickness{count: 200, shape: inNamespace, takes: 4 * time.Second}
		result := newSickCluster(0, false, hung, slow).run(t, 1000, false)
		if removed, failed := result.Count(Deleted), result.Count(Failed); removed != 200 || failed > 60 {
			t.Errorf("%d slow pods went, and %d hung ones were tried", removed, failed)
		}
	})
}

func TestHealthyPodsAreFoundBehindSickOnesThatLookTheSame(t *testing.T) {
	for _, takes := range []time.Duration{0, 10 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			c := newSickCluster(100, false, sickness{count: 500, shape: func(_ int, pod testpod.Pod) { pod.Label("app=healthy") }, takes: takes, err: errWebhook})
			if c.run(t, 1000, false); len(c.healthyGone) != 100 || c.lastHealthy > 3*time.Minute {
				t.Errorf("refused after %s: %d healthy pods went, the last after %s", takes, len(c.healthyGone), c.lastHealthy)
			}
		})
	}
}

func TestLostRepliesSpendOnlyAShareOfTheCap(t *testing.T) {
	for maxDeletes, least := range map[int]int{20: 8, 100: 70} {
		synctest.Test(t, func(t *testing.T) {
			c := newSickCluster(200, false, sicknesses["lost replies"])
			if c.run(t, maxDeletes, false); len(c.healthyGone) < least || !slices.IsSorted(c.healthyGone) {
				t.Errorf("under a cap of %d these went: %v", maxDeletes, c.healthyGone)
			}
		})
	}
}

func TestAFewQuickRefusalsAreAllTriedAndKeepTheOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newSickCluster(30, false, sickness{count: 20, shape: func(_ int, pod testpod.Pod) { pod.Label("app=healthy") }, err: errWebhook})
		if result := c.run(t, 20, false); result.Count(Failed) != 20 || len(c.healthyGone) != 20 || c.healthyGone[19] != "healthy-0019" {
			t.Errorf("%d failed, and these went: %v", result.Count(Failed), c.healthyGone)
		}
	})
}

func TestPodsThatAreGivenUpSayWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result := newSickCluster(1, false, sicknesses["a budget"]).run(t, 1000, false)
		i := slices.IndexFunc(result.Pods, func(pod *Pod) bool { return pod.Outcome == Deferred })
		if because := result.Pods[i].DeferredBecause(); !strings.Contains(because, "similar pods were refused") {
			t.Errorf("deferred because %q", because)
		}
	})
}

func TestPostponedPodsKeepTheirSlotsAndFreeTheirWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, start := newSickCluster(300, false), time.Now()
		var asked sync.Map
		c.saving = func(pod *Pod) error {
			if _, again := asked.LoadOrStore(pod.Name, true); !again {
				return notYetError{at: time.Now().Add(10 * time.Second)}
			}
			return nil
		}
		c.run(t, 200, true)
		if len(c.healthyGone) != 200 || slices.Max(c.healthyGone) != "healthy-0199" || time.Since(start) > 21*time.Second {
			t.Errorf("%d went, up to %s, in %s", len(c.healthyGone), slices.Max(c.healthyGone), time.Since(start))
		}
	})
}
