package kube

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A seatedServer takes so many requests at once, for 300 ms each, and refuses the rest.
type seatedServer struct{ seats, busy, refused atomic.Int32 }

func (s *seatedServer) serve(context.Context) error {
	defer s.busy.Add(-1)
	if s.busy.Add(1) > s.seats.Load() {
		s.refused.Add(1)
		return refusal(429, "Too many requests")
	}
	time.Sleep(300 * time.Millisecond)
	return nil
}

// load sends so many requests from 24 workers, and returns how long that took.
func (s *seatedServer) load(t *testing.T, client *sender, requests int32) time.Duration {
	start, policy := time.Now(), newRequestPolicies(1000).removal
	var sent atomic.Int32
	var workers sync.WaitGroup
	for i := range 24 {
		workers.Go(func() {
			time.Sleep(time.Duration(i) * time.Millisecond)
			for sent.Add(1) <= requests {
				if err := client.do(t.Context(), policy, s.serve); err != nil {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	return time.Since(start)
}

func TestConcurrencyFallsToTheServersSeatsAndRecovers(t *testing.T) {
	for _, seats := range []int32{1, 3, 10} {
		synctest.Test(t, func(t *testing.T) {
			server, client := &seatedServer{}, newSender()
			server.seats.Store(seats)
			best := 300 * 300 * time.Millisecond / time.Duration(seats)
			if took := server.load(t, client, 300); took > best*5/4 || server.refused.Load() > 60 {
				t.Errorf("%d seats: took %s against %s at best, with %d refusals", seats, took, best, server.refused.Load())
			}
			server.seats.Store(100)
			server.load(t, client, 600)
			if took := server.load(t, client, 240); took > 4*time.Second {
				t.Errorf("after %d seats: ten rounds took %s", seats, took)
			}
		})
	}
}

func TestAHungRequestGivesItsSeatUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSender(), time.Now()
		s.concurrency.limit = 1
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { _ = s.do(ctx, policies().removal, hang) }()
		synctest.Wait()
		early, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		if _, err := play(early, s, policies().lookup, nil); !IsStopped(err) {
			t.Errorf("a second request got a seat: %v", err)
		}
		if _, err := play(t.Context(), s, policies().lookup, nil); err != nil || time.Since(start) != StallTime {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
	})
}

func TestWebhooksAndHangsDelayNoOtherRequest(t *testing.T) {
	slowly := func(err error) func(context.Context) error {
		return func(context.Context) error {
			time.Sleep(10 * time.Second)
			return err
		}
	}
	const denied = `admission webhook "a.example.com" denied the request: no`
	for name, test := range map[string]struct {
		request  func(context.Context) error
		attempts int
		definite bool
	}{
		"a denial with 500":   {slowly(refusal(500, denied)), 1, true},
		"a denial with 503":   {slowly(refusal(503, denied)), 1, true},
		"a denial with 429":   {slowly(refusal(429, denied)), 1, true},
		"a webhook that hung": {slowly(refusal(500, `Internal error occurred: failed calling webhook "a"`)), 1, true},
		"the server's 504":    {slowly(refusal(504, "Timeout")), 1, false},
		"no answer":           {hang, 2, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, attempts := newSender(), 0
			for range 2 * maxExhausted {
				err := s.do(t.Context(), policies().removal, func(ctx context.Context) error {
					attempts++
					return test.request(ctx)
				})
				if hadNoEffect(err) != test.definite || s.health.exhausted.Load() > 0 || s.backoff.remaining() > 0 || s.concurrency.limit > 0 {
					t.Errorf("%s: got %v, a pause of %s and a limit of %d", name, err, s.backoff.remaining(), s.concurrency.limit)
				}
			}
			if attempts != 2*maxExhausted*test.attempts {
				t.Errorf("%s: %d attempts", name, attempts)
			}
		})
	}
}

func TestA401IsTriedOnceMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if got, err := play(t.Context(), newSender(), policies().list, refusal(401, "")); got != 2 || err == nil {
			t.Errorf("%d attempts, and %v", got, err)
		}
	})
}
