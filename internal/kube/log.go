package kube

import (
	"context"
	"errors"
	"io"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
)

// ErrNoLog is the answer that a container has no such log.
var ErrNoLog = errors.New("there is no log")

// ReadLog streams a container's log into save, which is called again for each
// attempt. With previous it is the log of the run before the last restart.
func (c *Client) ReadLog(ctx context.Context, pod PodRef, container string, previous bool, save func(io.Reader) error) error {
	err := c.do(ctx, c.policies.log, func(ctx context.Context) error {
		request := c.podRequest(http.MethodGet, pod).SubResource("log").Param("container", container).
			SetHeader("Accept", runtime.ContentTypeJSON+", */*")
		if previous {
			request.Param("previous", "true")
		}
		body, err := request.Stream(ctx)
		if err != nil {
			return err
		}
		defer body.Close()
		return save(body)
	})
	if code := statusCode(err); code == http.StatusBadRequest || code == http.StatusNotFound {
		return classifiedError{err, ErrNoLog}
	}
	return err
}
