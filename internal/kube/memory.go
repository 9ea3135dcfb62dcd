package kube

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

const (
	// readAheadBytes holds two default pages of ordinary pods.
	readAheadBytes = 8 << 20
	// streamWindowBytes is what HTTP/2 buffers for each reply, before gzip is
	// undone. Its default is 4 MiB, and dozens of replies may be open.
	streamWindowBytes = 256 << 10
	// largeObjectBytes is the size above which reading an object takes a slot.
	largeObjectBytes = 64 << 10
	largeObjectSlots = 4
	// slotTime is how long a reply that hangs can keep others from a slot.
	slotTime = time.Second
	// decodeBytes is small because decoded JSON takes up to ten times its size.
	decodeBytes = 1 << 20
	// manifestBytes is how much of pods ReadPod has in memory at once. A larger pod has it to itself.
	manifestBytes = 1 << 20
)

// memoryLimits bounds the replies that all requests of a Client hold.
type memoryLimits struct {
	// readAhead is the size of the pods that wait to be visited.
	readAhead               atomic.Int64
	largePods, largeObjects slots
	// These are never held during a request, so no server can make others wait for them.
	decoding, manifests *semaphore.Weighted
}

func newMemoryLimits() *memoryLimits {
	return &memoryLimits{
		largePods: make(slots, largeObjectSlots), largeObjects: make(slots, largeObjectSlots),
		decoding: semaphore.NewWeighted(decodeBytes), manifests: semaphore.NewWeighted(manifestBytes),
	}
}

// reserveReadAhead never waits: a list that is refused goes on pod by pod.
func (m *memoryLimits) reserveReadAhead(size int) bool {
	if m.readAhead.Add(int64(size)) <= readAheadBytes {
		return true
	}
	m.readAhead.Add(-int64(size))
	return false
}

// slots limit how many large objects are read at one time.
type slots chan struct{}

// A slot frees itself after slotTime, unless it is kept. A nil slot does nothing.
type slot struct {
	free   func()
	expiry *time.Timer
}

func (s slots) take(ctx context.Context) (*slot, error) {
	select {
	case s <- struct{}{}:
		free := sync.OnceFunc(func() { <-s })
		return &slot{free, time.AfterFunc(slotTime, free)}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// keep is for a holder that has nothing more to wait for from the network.
func (s *slot) keep() {
	if s != nil {
		s.expiry.Stop()
	}
}

func (s *slot) release() {
	if s != nil {
		s.expiry.Stop()
		s.free()
	}
}

// limitStreamWindows sets streamWindowBytes, for which client-go has no option.
// It leaves a transport that the caller brought as it is.
func limitStreamWindows(config *rest.Config) {
	if config.Transport != nil {
		return
	}
	if config.Proxy == nil {
		// This is the default. But once it is set, client-go does not share the
		// transport with the program's other clients.
		config.Proxy = http.ProxyFromEnvironment
	}
	config.WrapTransport = transport.Wrappers(func(outer http.RoundTripper) http.RoundTripper {
		for inner := outer; ; {
			switch t := inner.(type) {
			case *http.Transport:
				t.HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: streamWindowBytes}
				return outer
			case utilnet.RoundTripperWrapper:
				inner = t.WrappedRoundTripper()
			default:
				return outer
			}
		}
	}, config.WrapTransport)
}
