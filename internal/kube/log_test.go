package kube

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

// A slowBody sends a byte after each pause, and then hangs or ends.
type slowBody struct {
	done  <-chan struct{}
	bytes int
	hangs bool
}

func (b *slowBody) Read(p []byte) (int, error) {
	pause := time.After(logIdleTimeout - time.Second)
	if b.bytes--; b.bytes < 0 && !b.hangs {
		return 0, io.EOF
	} else if b.bytes < 0 {
		pause = nil
	}
	select {
	case <-pause:
		return copy(p, "x"), nil
	case <-b.done:
		return 0, context.Canceled
	}
}

func TestWhatASickKubeletCosts(t *testing.T) {
	body := func(bytes int, hangs bool) func(context.Context) (io.ReadCloser, error) {
		return func(ctx context.Context) (io.ReadCloser, error) {
			return io.NopCloser(&slowBody{ctx.Done(), bytes, hangs}), nil
		}
	}
	refuse := func(after time.Duration) func(context.Context) (io.ReadCloser, error) {
		return func(ctx context.Context) (io.ReadCloser, error) {
			sleep(ctx, after)
			return nil, refusal(503, "")
		}
	}
	for name, test := range map[string]struct {
		open   func(context.Context) (io.ReadCloser, error)
		within time.Duration
		fails  bool
	}{
		"no header": {refuse(time.Hour), logIdleTimeout, true}, "no first byte": {body(0, true), logIdleTimeout, true},
		"hangs halfway": {body(2, true), 3 * logIdleTimeout, true}, "flows slowly": {body(40, false), 40 * logIdleTimeout, false},
		"a quick 503": {refuse(0), time.Second, true}, "a slow 503": {refuse(5 * time.Second), 5 * time.Second, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newSender()
			for range maxExhausted + 1 {
				start := time.Now()
				err := s.streamLog(t.Context(), policies().log, func(r io.Reader) error {
					_, err := io.Copy(io.Discard, r)
					return err
				}, test.open)
				if (err != nil) != test.fails || time.Since(start) > test.within || errors.Is(err, ErrServerDown) || s.backoff.remaining() > 0 {
					t.Errorf("%s: %v after %s, and others wait %s", name, err, time.Since(start), s.backoff.remaining())
				}
			}
		})
	}
}
