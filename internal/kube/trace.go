package kube

import (
	"context"
	"net/http/httptrace"
)

// Trace tells of each attempt that is made with the context it returns: when
// the request has been sent, and when its reply begins. A caller can thus tell a
// request that hangs from one that waits for its turn. Both functions may be
// called from any goroutine, even after the request has ended.
func Trace(ctx context.Context, sent, answered func()) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: sent, GotFirstResponseByte: answered})
}
