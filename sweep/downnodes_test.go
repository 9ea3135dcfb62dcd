package sweep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/kube"
)

// fakeNodes gives the same answer for every node, after a while.
type fakeNodes struct {
	conditions []corev1.NodeCondition
	err        error
	takes      time.Duration
	asked      atomic.Int32
}

func (*fakeNodes) Now() time.Time        { return time.Now() }
func (*fakeNodes) ServerTime() time.Time { return time.Now() }

func (f *fakeNodes) GetNode(ctx context.Context, _ string) (*corev1.Node, error) {
	f.asked.Add(1)
	// Like the client, it returns a node even with an error.
	return &corev1.Node{Status: corev1.NodeStatus{Conditions: f.conditions}}, errors.Join(pause(ctx, f.takes), f.err)
}

func readyIs(status corev1.ConditionStatus, age time.Duration) []corev1.NodeCondition {
	return []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status, LastTransitionTime: metav1.NewTime(time.Now().Add(-age))}}
}

var errForbidden = apierrors.NewForbidden(corev1.Resource("nodes"), "a", errors.New("no"))

func TestLogsAreSkippedOnlyOnANodeThatIsKnownToBeLongDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down := readyIs("Unknown", 9*time.Hour)
		for name, test := range map[string]struct {
			nodes   *fakeNodes
			skips   bool
			problem string
		}{
			"silent":       {&fakeNodes{conditions: down}, true, ""},
			"not ready":    {&fakeNodes{conditions: readyIs("False", time.Hour)}, true, ""},
			"only lately":  {&fakeNodes{conditions: readyIs("Unknown", 59*time.Minute)}, false, "skipped after 1h"},
			"from later":   {&fakeNodes{conditions: readyIs("Unknown", -9*time.Hour)}, false, "skipped after 1h"},
			"ready":        {&fakeNodes{conditions: readyIs("True", 9*time.Hour)}, false, ""},
			"no condition": {&fakeNodes{}, false, "since when"},
			"since 1970":   {&fakeNodes{conditions: readyIs("Unknown", time.Since(time.Unix(0, 0)))}, false, "since when"},
			"gone":         {&fakeNodes{conditions: down, err: kube.ErrGone}, false, ""},
			"forbidden":    {&fakeNodes{conditions: down, err: errForbidden}, false, "missing permission: get on nodes"},
			"broken":       {&fakeNodes{conditions: down, err: errors.New("etcd is down")}, false, "etcd is down"},
			"hung":         {&fakeNodes{conditions: down, takes: time.Hour}, false, "reading its node failed"},
		} {
			state := newDownNodes(test.nodes, time.Hour, slog.New(slog.DiscardHandler)).stateOf(t.Context(), "a")
			if (state.skipLogs != "") != test.skips || (state.problem == "") != (test.problem == "") || !strings.Contains(state.problem, test.problem) {
				t.Errorf("%s: %+v", name, state)
			}
		}
	})
}

func TestANodeIsReadOnceForManyPodsAndAgainLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := &fakeNodes{conditions: readyIs("Unknown", 9*time.Hour), takes: time.Second}
		nodes := newDownNodes(cluster, time.Hour, slog.New(slog.DiscardHandler))
		var pods sync.WaitGroup
		for range 30 {
			pods.Go(func() { nodes.stateOf(t.Context(), "a") })
		}
		pods.Wait()
		if nodes.stateOf(t.Context(), "a").skipLogs == "" || cluster.asked.Load() != 1 {
			t.Errorf("the node was read %d times", cluster.asked.Load())
		}
		cluster.conditions = readyIs("True", 0)
		time.Sleep(nodeCacheTTL)
		if state := nodes.stateOf(t.Context(), "a"); state.skipLogs != "" {
			t.Errorf("a node that is back: %+v", state)
		}
	})
}

func TestNodesThatCannotBeReadCostOneLookUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, cluster := range []*fakeNodes{{err: errForbidden}, {takes: time.Hour}} {
			nodes := newDownNodes(cluster, time.Hour, slog.New(slog.DiscardHandler))
			for i := range 100 {
				if state := nodes.stateOf(t.Context(), fmt.Sprint("node-", i)); state.problem == "" || cluster.asked.Load() != 1 {
					t.Fatalf("%+v, after %d look-ups", state, cluster.asked.Load())
				}
			}
		}
	})
}
