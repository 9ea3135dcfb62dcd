package kube

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func refusal(code int32, message string) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Code: code, Message: message}}
}

var (
	errRefused = &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	errRBAC    = refusal(403, `pods "a" is forbidden: User "u" cannot delete resource "pods"`)
)

func policies() requestPolicies { return newRequestPolicies(math.Inf(1)) }

// newSender has heard from the server before.
func newSender() *sender {
	s := &sender{}
	s.health.answered.Store(true)
	return s
}

// play answers each attempt in turn, and repeats the last answer.
func play(ctx context.Context, s *sender, policy requestPolicy, answers ...error) (attempts int, err error) {
	err = s.do(ctx, policy, func(context.Context) error {
		attempts++
		return answers[min(attempts, len(answers))-1]
	})
	return attempts, err
}

func TestHowOftenEachFaultIsTried(t *testing.T) {
	for name, test := range map[string]struct {
		answer error
		want   int
	}{
		"success": {nil, 1}, "404": {refusal(404, ""), 1}, "409": {refusal(409, ""), 1}, "RBAC": {errRBAC, 1},
		"the caller's own": {NotRetryable(io.ErrShortWrite), 1},
		"two budgets":      {refusal(500, "more than one PodDisruptionBudget"), 1},
		"500":              {refusal(500, ""), shortAttempts},
		"429":              {refusal(429, ""), longAttempts}, "503": {refusal(503, ""), longAttempts}, "a broken connection": {io.EOF, longAttempts},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got, err := play(t.Context(), newSender(), policies().removal, test.answer); got != test.want || !errors.Is(err, test.answer) {
				t.Errorf("%s: %d attempts and %v, want %d", name, got, err, test.want)
			}
		})
	}
}

func TestARefusedConnectionIsWaitedOutOnlyForAServerThatHasAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for s, want := range map[*sender]int{{}: shortAttempts, newSender(): longAttempts} {
			if got, err := play(t.Context(), s, policies().lookup, errRefused); got != want || !errors.Is(err, ErrServerDown) {
				t.Errorf("%d attempts and %v, want %d", got, err, want)
			}
		}
	})
}

func TestBackoffDoublesUpToItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var last time.Time
		least := firstBackoff
		_ = newSender().do(t.Context(), policies().list, func(context.Context) error {
			if !last.IsZero() {
				if wait := time.Since(last); wait < least || wait > least*5/4 {
					t.Errorf("waited %s, want about %s", wait, least)
				}
				least = min(2*least, maxBackoff)
			}
			last = time.Now()
			return refusal(503, "")
		})
		if least != maxBackoff {
			t.Errorf("the back-off reached only %s", least)
		}
	})
}

func TestOverloadDelaysOtherRequestsAndA500DoesNot(t *testing.T) {
	for code, want := range map[int32]time.Duration{429: 7 * time.Second, 503: 7 * time.Second, 500: 0} {
		synctest.Test(t, func(t *testing.T) {
			s, start := newSender(), time.Now()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				_ = s.retry(ctx, policies().removal, func() error {
					return refusalError{error: refusal(code, ""), retryAfter: 7 * time.Second, alone: code == 429}
				})
			}()
			synctest.Wait()
			cancel()
			if _, err := play(t.Context(), s, policies().lookup, nil); err != nil || time.Since(start) != want {
				t.Errorf("after a %d another request waited %s, want %s: %v", code, time.Since(start), want, err)
			}
		})
	}
}

func TestADenialIsRetriedOnlyUntilTheServerIsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSender()
		if got, err := play(t.Context(), s, policies().removal, errRefused, errRBAC, errRBAC, nil); got != 4 || err != nil {
			t.Errorf("during a restart: %d attempts, %v", got, err)
		}
		if got, _ := play(t.Context(), s, policies().removal, errRBAC, nil); got != 1 {
			t.Errorf("after it: %d attempts", got)
		}
	})
}

func TestTheServerIsDownAfterThreeRequestsFailWithNoSuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, all, outage := newSender(), policies(), refusal(502, "")
		for i, step := range []struct {
			policy requestPolicy
			answer error
			down   bool
		}{
			{all.removal, outage, false}, {all.removal, outage, false}, {all.lookup, nil, false},
			{all.log, outage, false}, {all.removal, outage, false}, {all.list, outage, false}, {all.removal, outage, true},
		} {
			if _, err := play(t.Context(), s, step.policy, step.answer); errors.Is(err, ErrServerDown) != step.down {
				t.Errorf("step %d: got %v", i, err)
			}
		}
	})
}

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

type idleCloser struct {
	http.RoundTripper
	onClose func()
}

func (c idleCloser) CloseIdleConnections() { c.onClose() }

func TestALookUpHasOneTimeOutForAllItsAttempts(t *testing.T) {
	for want, attempt := range map[string]func(context.Context) error{
		"no answer within 10s": hang,
		"busy":                 func(context.Context) error { return refusal(429, "busy") },
	} {
		synctest.Test(t, func(t *testing.T) {
			// The second look-up waits 100 s for its turn, which does not count.
			s, policy := newSender(), newRequestPolicies(0.001).lookup
			_ = s.lookUp(t.Context(), policy, func(context.Context) error { return nil })
			start := time.Now()
			if err := s.lookUp(t.Context(), policy, attempt); time.Since(start).Round(time.Second) != 110*time.Second || err == nil || err.Error() != want {
				t.Errorf("got %v after %s, want %s", err, time.Since(start), want)
			}
		})
	}
}

func TestAHungRequestTimesOutOnAFreshConnectionEachTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, timeouts := newSender(), 0
		s.transport = idleCloser{onClose: func() { timeouts++ }}
		if err := s.do(t.Context(), policies().lookup, hang); timeouts != 4 || err.Error() != "no answer within 10s" {
			t.Errorf("%d time-outs, and %v", timeouts, err)
		}
	})
}

func TestTheEndOfTheRunNamesTheLastFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Second, errors.New("time is up"))
		defer cancel()
		_, err := play(ctx, newSender(), policies().list, refusal(503, "busy"))
		if !IsStopped(err) || !strings.Contains(err.Error(), "time is up (last fault: busy)") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnAnswerIsStillHeardAfterTheRunEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		s := newSender()
		err := s.send(ctx, t.Context(), policies().removal, func(request context.Context) error {
			cancel()
			return request.Err()
		})
		if next := s.send(ctx, t.Context(), policies().removal, hang); err != nil || !IsStopped(next) {
			t.Errorf("in flight: %v; the next: %v", err, next)
		}
	})
}
