package kube

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// A headerReader picks up the headers that client-go does not pass on.
type headerReader struct {
	clock  *ServerClock
	health *serverHealth
	next   http.RoundTripper
}

// An attemptState connects one attempt with the headers of its answer.
type attemptState struct {
	seat       *seat
	retryAfter time.Duration
	// stall is nil if the request is not observed.
	stall *time.Timer
}

type attemptStateKey struct{}

func withAttemptState(ctx context.Context, state *attemptState) context.Context {
	return context.WithValue(ctx, attemptStateKey{}, state)
}

func (h *headerReader) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := h.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	h.health.answered.Store(true)
	date, dateErr := http.ParseTime(response.Header.Get("Date"))
	if dateErr == nil {
		h.clock.unix.Store(date.Unix())
	}
	state, ok := request.Context().Value(attemptStateKey{}).(*attemptState)
	if !ok {
		return response, nil
	}
	if state.stall != nil {
		state.stall.Stop()
		response.Body = timedBody{response.Body, state.stall}
	}
	if response.StatusCode == http.StatusOK {
		// A list's reader may need seats for look-ups before it reads on.
		state.seat.release()
	}
	if value := response.Header.Get("Retry-After"); value != "" {
		if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
			state.retryAfter = time.Duration(seconds) * time.Second
		} else if until, err := http.ParseTime(value); err == nil && dateErr == nil {
			state.retryAfter = until.Sub(date)
		}
	}
	return response, nil
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (h *headerReader) WrappedRoundTripper() http.RoundTripper { return h.next }

// A cancellableTransport returns when a request's time is up, even if it is
// stuck in a credential plug-in, which client-go runs with no time-out.
type cancellableTransport struct{ next http.RoundTripper }

func (a cancellableTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	type reply struct {
		response *http.Response
		err      error
	}
	replies := make(chan reply, 1)
	go func() {
		response, err := a.next.RoundTrip(request) //nolint:bodyclose // The caller does, or else the ended context.
		replies <- reply{response, err}
	}()
	select {
	case r := <-replies:
		return r.response, r.err
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (a cancellableTransport) WrappedRoundTripper() http.RoundTripper { return a.next }
