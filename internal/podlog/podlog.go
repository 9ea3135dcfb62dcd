// Package podlog copies a container's log, and proves that the copy is
// complete. docs/design.md says when a log is complete, and when it is gone.
package podlog

import (
	"errors"
	"io"
)

// ErrNoLog is an answer that there is no such log. A kubelet that has just
// restarted gives it too, so one such answer proves nothing.
var ErrNoLog = errors.New("there is no log")

// NoLog makes an answer an ErrNoLog, and keeps its words.
func NoLog(answer error) error { return noLogError{answer} }

type noLogError struct{ error }

func (noLogError) Is(target error) bool { return target == ErrNoLog }

// A Spool is a file that takes a reply, which may be too large for memory.
type Spool interface {
	io.Writer
	io.ReaderAt
	// Reset empties it for another attempt.
	Reset() error
}

// A Log names one container's log.
type Log struct {
	Container string
	// Previous is the run before the last restart.
	Previous bool
	// Growing is set if the container may still write to it.
	Growing bool
	// Absent says why the pod cannot have this log, or is "".
	Absent string
}

// AllLines is the TailLines of a request for the whole log.
const AllLines = -1

// A Query has the parameters of one request for a log.
type Query struct {
	TailLines  int64
	Timestamps bool
}

// A ReadFunc sends a request, and passes the reply to consume, again for each attempt.
type ReadFunc func(q Query, consume func(io.Reader) error) error
