package kube

import "context"

// A Semaphore admits as many holders as its capacity.
type Semaphore chan struct{}

// Acquire fails if ctx has ended.
func (s Semaphore) Acquire(ctx context.Context) error {
	if ctx.Err() == nil {
		select {
		case s <- struct{}{}:
			return nil
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// Wait acquires, however long that takes.
func (s Semaphore) Wait() { s <- struct{}{} }

// Release undoes one Acquire or Wait.
func (s Semaphore) Release() { <-s }
