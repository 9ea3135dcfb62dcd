package sweep

import (
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A pace spaces requests out.
type pace struct {
	limiter *rate.Limiter
	// turnstile lets one request at a time wait for the limiter. If all held a
	// turn, they would go at once after the process had been paused.
	turnstile chan struct{}
}

// newPace allows half of the promised burst, which leaves room for requests
// that bunch up on their way to the server.
func newPace(perSecond float64) *pace {
	burst := int(min(max(1, perSecond/2), math.MaxInt32))
	return &pace{rate.NewLimiter(min(rate.Limit(perSecond), rate.Inf), burst), make(chan struct{}, 1)}
}

// wait returns when a request may be sent, or the run is over.
func (p *pace) wait(ctx context.Context, b *brake) error {
	select {
	case p.turnstile <- struct{}{}:
		defer func() { <-p.turnstile }()
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		if hold := b.left(); hold > 0 {
			sleep(ctx, hold)
		} else if p.limiter.Allow() {
			return nil
		} else {
			missing := 1 - p.limiter.Tokens()
			sleep(ctx, time.Duration(min(missing/float64(p.limiter.Limit()), 3600)*float64(time.Second)))
		}
	}
	return stoppedError{cause: context.Cause(ctx)}
}

// A brake holds every request back while the server is overloaded.
type brake struct {
	mu    sync.Mutex
	until time.Time
}

func (b *brake) hold(d time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if until := time.Now().Add(d); until.After(b.until) {
		b.until = until
	}
}

func (b *brake) left() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Until(b.until)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
