package kube

import (
	"sync/atomic"
	"time"
)

// A ServerClock follows the Date headers of the API server.
type ServerClock struct {
	// unix is 0 until the first answer.
	unix atomic.Int64
}

// Now is the earlier of the local and the server's time, so that neither clock
// can age a pod.
func (c *ServerClock) Now() time.Time {
	local := time.Now()
	if seconds := c.unix.Load(); seconds != 0 && seconds <= local.Unix() {
		return time.Unix(seconds, 0)
	}
	return local
}

// ServerTime is the time of the latest answer, or the local time before the
// first. A local clock that is wrong does not change it.
func (c *ServerClock) ServerTime() time.Time {
	if seconds := c.unix.Load(); seconds != 0 {
		return time.Unix(seconds, 0)
	}
	return time.Now()
}
