package sweep

import (
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
)

// Limits bounds the load that a Cluster puts on the API server.
type Limits struct {
	// Rate is removal requests a second, or +Inf. Look-ups, log reads and
	// events share a limit of ten times that.
	Rate        float64
	Concurrency int
	PageSize    int
}

// A Cluster is a connection to an API server.
type Cluster struct {
	limits Limits
	client *rest.RESTClient
	lanes  lanes
	brake  brake
	health health
	// serverTime is the latest Date header in Unix seconds, or 0.
	serverTime atomic.Int64
}

// Connect prepares a client. It sends no request.
func Connect(config *rest.Config, limits Limits) (*Cluster, error) {
	if !(limits.Rate > 0) || limits.Concurrency < 1 || limits.PageSize < 1 {
		return nil, errors.New("the rate, concurrency and page size must be positive")
	}
	c := &Cluster{limits: limits, lanes: newLanes(limits.Rate)}

	// The few types in use, where client-go's own scheme would link them all.
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.Pod{}, &corev1.Node{}, &corev1.NamespaceList{}, &corev1.Event{})
	scheme.AddKnownTypes(policyv1.SchemeGroupVersion, &policyv1.Eviction{})
	metav1.AddToGroupVersion(scheme, corev1.SchemeGroupVersion)

	config = rest.CopyConfig(config)
	config.APIPath, config.GroupVersion = "/api", &schema.GroupVersion{Version: "v1"}
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.ContentType = runtime.ContentTypeJSON
	config.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	// The lanes are the only limiter, and set each request's time-out.
	config.QPS, config.RateLimiter, config.Timeout = -1, nil, 0
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return &headerReader{c, next} })

	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("cannot set up the connection to the cluster: %w", err)
	}
	if config.ExecProvider != nil {
		httpClient.Transport = abandonable{httpClient.Transport}
	}
	// Followed, a redirect turns a DELETE into a GET that seems to succeed.
	httpClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if c.client, err = rest.RESTClientForConfigAndClient(config, httpClient); err != nil {
		return nil, fmt.Errorf("cannot set up the connection to the cluster: %w", err)
	}
	return c, nil
}

// request turns client-go's silent retries off, so that a lane sees every attempt.
func (c *Cluster) request(verb string) *rest.Request {
	return c.client.Verb(verb).MaxRetries(0)
}

func (c *Cluster) podRequest(verb string, pod *Pod) *rest.Request {
	return c.request(verb).Namespace(pod.Namespace).Resource("pods").Name(pod.Name)
}

// now is the earlier of the two clocks, so that neither can age a pod.
func (c *Cluster) now() time.Time {
	local := time.Now()
	if seconds := c.serverTime.Load(); seconds != 0 && seconds <= local.Unix() {
		return time.Unix(seconds, 0)
	}
	return local
}
