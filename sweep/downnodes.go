package sweep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/duration"
	"podsweep/internal/kube"
	"podsweep/internal/podstate"
)

const (
	nodeLookupTimeout = 10 * time.Second
	// nodeCacheTTL is short, because a node that is back has logs to save.
	nodeCacheTTL = 10 * time.Second
	// nodeLookupPause follows a look-up that was forbidden or hung, as the next would.
	nodeLookupPause = time.Minute
)

type nodeReader interface {
	GetNode(ctx context.Context, name string) (*corev1.Node, error)
	Now() time.Time
}

// A nodeState says whether to ask a node for logs. If in doubt, they are asked for.
type nodeState struct {
	// skipLogs, unless empty, is the note that takes their place.
	skipLogs string
	// problem, unless empty, belongs in the reason of a pod whose log then fails.
	problem string
	until   time.Time
}

// downNodes finds the nodes that have been not ready for too long to wait for their logs.
type downNodes struct {
	from    nodeReader
	after   time.Duration
	log     *slog.Logger
	lookups singleflight.Group
	warning sync.Once

	mu     sync.Mutex
	states map[string]nodeState
	// paused stands for every node that has no answer of its own.
	paused nodeState
}

func newDownNodes(from nodeReader, after time.Duration, log *slog.Logger) *downNodes {
	return &downNodes{from: from, after: after, log: log, states: map[string]nodeState{}}
}

func (n *downNodes) stateOf(ctx context.Context, name string) nodeState {
	if !kube.IsValidName(name) {
		return nodeState{}
	}
	answer, _, _ := n.lookups.Do(name, func() (any, error) {
		n.mu.Lock()
		known := []nodeState{n.states[name], n.paused}
		n.mu.Unlock()
		for _, state := range known {
			if time.Now().Before(state.until) {
				return state, nil
			}
		}
		return n.lookUp(ctx, name), nil
	})
	state, _ := answer.(nodeState)
	return state
}

func (n *downNodes) lookUp(ctx context.Context, name string) (state nodeState) {
	limited, cancel := context.WithTimeout(ctx, nodeLookupTimeout)
	defer cancel()
	node, err := n.from.GetNode(limited, name)
	switch {
	case err == nil:
		state = n.stateFrom(node)
	case ctx.Err() != nil:
		return state
	case errors.Is(err, kube.ErrGone):
		// Its logs are gone too, which asking for them proves.
	default:
		if state.problem = "reading its node failed: " + kube.Describe(err); kube.IsForbidden(err) {
			state.problem = "missing permission: get on nodes"
		}
		n.warning.Do(func() {
			n.log.Warn("a node gave no answer, so PODSWEEP_ARCHIVE_SKIP_LOGS_AFTER skips none of its logs", "problem", state.problem)
		})
	}
	state.until = time.Now().Add(nodeCacheTTL)

	n.mu.Lock()
	defer n.mu.Unlock()
	n.states[name] = state
	if err != nil && (kube.IsForbidden(err) || limited.Err() != nil) {
		n.paused = nodeState{problem: state.problem, until: time.Now().Add(nodeLookupPause)}
	}
	return state
}

func (n *downNodes) stateFrom(node *corev1.Node) nodeState {
	notReady, since := kube.NodeNotReady(node)
	switch down := n.from.Now().Sub(since); {
	case !notReady:
		return nodeState{}
	case podstate.Usable(since).IsZero():
		return nodeState{problem: "its node does not say since when it is not ready"}
	case down < n.after:
		return nodeState{problem: fmt.Sprintf("its node has been not ready for %s, and logs are skipped after %s", duration.Age(down), duration.Format(n.after))}
	default:
		return nodeState{skipLogs: fmt.Sprintf("skipped, because the node %s has been not ready for %s (PODSWEEP_ARCHIVE_SKIP_LOGS_AFTER is %s)",
			node.Name, duration.Age(down), duration.Format(n.after))}
	}
}
