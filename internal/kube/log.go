package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
)

const (
	// logSilence is how long a kubelet may send nothing.
	logSilence = 10 * time.Second
	// slowRefusal is the time from which a 5xx costs too much to ask again.
	slowRefusal = 2 * time.Second
	// wholeLog is the tailLines of a request for everything.
	wholeLog = -1
)

// ErrNoLog is an answer that there is no such log. A kubelet that has just
// restarted gives it too, so one such answer proves nothing.
var ErrNoLog = errors.New("there is no log")

var errLogSilent = fmt.Errorf("the kubelet sent nothing for %s", logSilence)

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

type logQuery struct {
	tailLines  int64
	timestamps bool
}

// ReadLog copies a log to the spool. It returns nil only if the copy is
// complete, which for a growing log means up to the time of the call.
func (c *Client) ReadLog(ctx context.Context, pod PodRef, log Log, to Spool) error {
	return logCopier{growing: log.Growing, to: to, read: func(q logQuery, consume func(io.Reader) error) error {
		return c.streamLog(ctx, c.policies.log, consume, func(ctx context.Context) (io.ReadCloser, error) {
			request := c.podRequest(http.MethodGet, pod).SubResource("log").Param("container", log.Container).
				SetHeader("Accept", runtime.ContentTypeJSON+", */*")
			if log.Previous {
				request.Param("previous", "true")
			}
			if q.timestamps {
				request.Param("timestamps", "true")
			}
			if q.tailLines != wholeLog {
				request.Param("tailLines", strconv.FormatInt(q.tailLines, 10))
			}
			return request.Stream(ctx)
		})
	}}.copy(ctx)
}

// streamLog passes a reply to consume, again for each attempt. It does not ask
// a silent kubelet twice.
func (s *sender) streamLog(ctx context.Context, policy requestPolicy, consume func(io.Reader) error, open func(context.Context) (io.ReadCloser, error)) error {
	err := s.do(ctx, policy, func(ctx context.Context) error {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		silence := time.AfterFunc(logSilence, func() { cancel(errLogSilent) })
		defer silence.Stop()
		start := time.Now()
		body, err := open(ctx)
		if err == nil {
			defer body.Close()
			err = consume(watchedReader{body, silence})
		}
		switch {
		case errors.Is(context.Cause(ctx), errLogSilent):
			return NotRetryable(errLogSilent)
		case statusCode(err) >= http.StatusInternalServerError && time.Since(start) > slowRefusal:
			return NotRetryable(err)
		}
		return err
	})
	if code := statusCode(err); code == http.StatusBadRequest || code == http.StatusNotFound {
		return classifiedError{err, ErrNoLog}
	}
	return err
}

// A watchedReader runs a timer while it waits, so that a slow disk does not
// count against the kubelet.
type watchedReader struct {
	from    io.Reader
	silence *time.Timer
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.silence.Reset(logSilence)
	defer r.silence.Stop()
	return r.from.Read(p)
}
