package kube

import (
	"context"
	"slices"
	"sync"
	"time"
)

// maxDelayFactor bounds how much longer the limit waits to rise, after rises
// that the server refused.
const maxDelayFactor = 16

// A concurrencyLimit finds out how many requests the server takes at once. It
// has no limit until the first 429. That lowers it to the requests that the
// server is still working on, and successes raise it again, one at a time.
type concurrencyLimit struct {
	mu sync.Mutex
	// limit is 0 while there is none.
	limit int
	// held counts the seats, and sent those whose request has left.
	held, sent int
	waiting    []chan struct{}

	// successes counts since the limit last changed, and rises since it last fell.
	successes, rises int
	// delayFactor multiplies the successes that the first rise after a fall needs.
	delayFactor int
}

// A seat is the right to have one request in flight.
type seat struct {
	of    *concurrencyLimit
	stall *time.Timer
	// released is guarded by the limit's mutex.
	released bool
}

// acquire waits for a seat, in the order of asking.
func (c *concurrencyLimit) acquire(ctx context.Context) (*seat, error) {
	granted := make(chan struct{})
	c.mu.Lock()
	c.waiting = append(c.waiting, granted)
	c.grant()
	c.mu.Unlock()
	select {
	case <-granted:
	case <-ctx.Done():
		c.mu.Lock()
		defer c.mu.Unlock()
		if i := slices.Index(c.waiting, granted); i >= 0 {
			c.waiting = slices.Delete(c.waiting, i, i+1)
			return nil, StoppedError{Cause: context.Cause(ctx)}
		}
	}
	return &seat{of: c}, nil
}

func (c *concurrencyLimit) grant() {
	for len(c.waiting) > 0 && (c.limit == 0 || c.held < c.limit) {
		close(c.waiting[0])
		c.waiting, c.held = c.waiting[1:], c.held+1
	}
}

// markSent starts the time after which a hung request gives its seat up.
func (s *seat) markSent() {
	s.of.mu.Lock()
	defer s.of.mu.Unlock()
	s.of.sent++
	s.stall = time.AfterFunc(StallTime, s.release)
}

// release gives the seat back. Only the first call counts.
func (s *seat) release() {
	s.of.mu.Lock()
	defer s.of.mu.Unlock()
	s.free()
	s.of.grant()
}

func (s *seat) free() {
	if s.released {
		return
	}
	s.released = true
	if s.of.held--; s.stall != nil {
		s.stall.Stop()
		s.of.sent--
	}
}

// succeeded counts a request that the server took.
func (c *concurrencyLimit) succeeded() {
	c.mu.Lock()
	defer c.mu.Unlock()
	needed := c.limit
	if c.rises == 0 {
		needed *= c.delayFactor
	}
	if c.successes++; c.limit > 0 && c.successes >= needed {
		c.limit, c.successes, c.rises = c.limit+1, 0, c.rises+1
		c.grant()
	}
}

// throttled gives the seat back after a 429. It reports whether the request was
// alone, in which case fewer at once cannot help.
func (s *seat) throttled() (alone bool) {
	c := s.of
	c.mu.Lock()
	defer c.mu.Unlock()
	s.free()
	if accepted := max(c.sent, 1); c.limit == 0 || accepted < c.limit {
		c.limit = accepted
	}
	if c.rises == 1 {
		c.delayFactor = min(2*c.delayFactor, maxDelayFactor)
	} else if c.rises > 1 || c.delayFactor == 0 {
		c.delayFactor = 1
	}
	c.successes, c.rises = 0, 0
	c.grant()
	return c.sent == 0
}
