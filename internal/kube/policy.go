package kube

import (
	"math"
	"time"
)

// readRateFactor is how much faster than removals the other requests may go.
const readRateFactor = 10

// A requestPolicy is the rate, time-out and attempts for one kind of request.
type requestPolicy struct {
	pacer    *pacer
	timeout  time.Duration
	attempts int
	// showsHealth is set if a failure points at the API server itself. Other
	// requests may fail for a broken kubelet or API group.
	showsHealth bool
	// admitted is set if the request passes admission webhooks.
	admitted bool
	// extraTokens is 1 for a request that also pays for the next, and -1 for that one.
	extraTokens int
}

type requestPolicies struct{ list, removal, lookup, log, event, review requestPolicy }

func newRequestPolicies(rate float64) requestPolicies {
	shared := newPacer(readRateFactor * rate)
	return requestPolicies{
		// The API server gives up on a request after a minute.
		list: requestPolicy{pacer: newPacer(math.Inf(1)), timeout: 65 * time.Second, attempts: longAttempts, showsHealth: true},
		// It gives up on a write after 34 s. A delete that is cut off sooner, such
		// as during a slow webhook's second call, leaves the pod terminating.
		removal: requestPolicy{pacer: newPacer(rate), timeout: 40 * time.Second, attempts: longAttempts, showsHealth: true, admitted: true},
		lookup:  requestPolicy{pacer: shared, timeout: 10 * time.Second, attempts: 4},
		log:     requestPolicy{pacer: shared, timeout: 10 * time.Minute, attempts: 3},
		event:   requestPolicy{pacer: shared, timeout: 5 * time.Second, attempts: 3},
		review:  requestPolicy{pacer: shared, timeout: 5 * time.Second, attempts: 2},
	}
}
