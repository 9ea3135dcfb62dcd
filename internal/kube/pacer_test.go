package kube

import (
	"context"
	"math"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// sendTimes has workers take so many turns each, and returns when each turn came.
func sendTimes(t *testing.T, p *pacer, backoff *sharedBackoff, workers, turns int) []time.Duration {
	start := time.Now()
	var mu sync.Mutex
	var times []time.Duration
	var all sync.WaitGroup
	for range workers {
		all.Go(func() {
			for range turns {
				if err := p.wait(t.Context(), backoff, 1); err != nil {
					t.Error(err)
				}
				mu.Lock()
				times = append(times, time.Since(start))
				mu.Unlock()
			}
		})
	}
	all.Wait()
	slices.Sort(times)
	return times
}

func TestThePacerKeepsTheRateAndUsesIt(t *testing.T) {
	for _, rate := range []float64{0.01, 0.5, 1, 3, 20, 1000} {
		synctest.Test(t, func(t *testing.T) {
			times := sendTimes(t, newPacer(rate), &sharedBackoff{}, 32, 5)
			for i := range times {
				for j := i; j < len(times); j++ {
					if span := (times[j] - times[i] + time.Microsecond).Seconds(); float64(j-i+1) > max(1, rate)+rate*span {
						t.Fatalf("rate %g: %d requests within %gs", rate, j-i+1, span)
					}
				}
			}
			if took := times[len(times)-1].Seconds(); took > float64(len(times))/rate {
				t.Errorf("rate %g: %d requests took %gs", rate, len(times), took)
			}
		})
	}
}

func TestAnUnlimitedPacerNeverWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if times := sendTimes(t, newPacer(math.Inf(1)), &sharedBackoff{}, 8, 100); times[len(times)-1] != 0 {
			t.Errorf("waited %s", times[len(times)-1])
		}
	})
}

func TestTheLongestBackoffDelaysEveryoneAndSavesNoBurstUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var backoff sharedBackoff
		backoff.extend(time.Minute)
		backoff.extend(time.Second)
		want := []time.Duration{time.Minute, time.Minute + time.Second, time.Minute + 2*time.Second}
		if got := sendTimes(t, newPacer(1), &backoff, 3, 1); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestWaitingEndsWithTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := newPacer(0.001), time.Now()
		sendTimes(t, p, &sharedBackoff{}, 1, 1)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var all sync.WaitGroup
		for range 3 {
			all.Go(func() {
				if err := p.wait(ctx, &sharedBackoff{}, 1); !IsStopped(err) || time.Since(start) != time.Second {
					t.Errorf("got %v after %s", err, time.Since(start))
				}
			})
		}
		all.Wait()
	})
}
