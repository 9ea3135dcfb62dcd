// Package testsick makes parts of a test cluster sick: webhooks, budgets,
// kubelets, kinds of owner and priority levels. The API server is the real one,
// so podsweep gets the answers that it would get in production.
package testsick

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/yaml"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testpod"
)

// A Kit owns the servers of one test. Several can share a cluster.
type Kit struct {
	ctx     context.Context
	cancel  context.CancelFunc
	cluster *testcluster.Cluster

	mu       sync.Mutex
	cleanups []func()
}

// New returns a kit, which must be closed.
func New(ctx context.Context, cluster *testcluster.Cluster) *Kit {
	k := &Kit{cluster: cluster}
	k.ctx, k.cancel = context.WithCancel(ctx)
	return k
}

// Close ends the requests that hang, and stops the servers.
func (k *Kit) Close() {
	k.cancel()
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, cleanup := range k.cleanups {
		cleanup()
	}
	k.cleanups = nil
}

func (k *Kit) onClose(cleanup func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.cleanups = append(k.cleanups, cleanup)
}

var serial atomic.Int32

func uniqueName(prefix string) string { return fmt.Sprintf("%s-%d", prefix, serial.Add(1)) }

// serve starts a TLS server on loopback. Its requests end with the kit.
func (k *Kit) serve(handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(k.ctx, cancel)()
		handler(w, r.WithContext(ctx))
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	k.onClose(server.Close)
	return server
}

func neverAnswer(_ http.ResponseWriter, r *http.Request) {
	<-r.Context().Done()
	panic(http.ErrAbortHandler)
}

// Certificate returns a test server's certificate as PEM.
func Certificate(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}

// create posts a YAML manifest, and returns the new object's metadata.
func (k *Kit) create(path, manifest string) (created metav1.PartialObjectMetadata, err error) {
	body, err := yaml.YAMLToJSON([]byte(manifest))
	if err != nil {
		return created, err
	}
	result := k.cluster.Client.RESTClient().Post().AbsPath(path).Body(body).
		SetHeader("Content-Type", "application/json").SetHeader("Accept", "application/json").Do(k.ctx)
	if err := result.Error(); err != nil {
		return created, fmt.Errorf("creating in %s: %w", path, err)
	}
	body, _ = result.Raw()
	err = json.Unmarshal(body, &created)
	return created, err
}

// Distant is the fault of a proxy that is a round trip away.
func Distant(roundTrip time.Duration) testcluster.Fault {
	return func(w http.ResponseWriter, _ testcluster.Request, forward func(http.ResponseWriter)) {
		time.Sleep(roundTrip)
		forward(w)
	}
}

// WatchRemoval starts to watch pods of one namespace. The function that it
// returns waits until the API server has dropped them all, or its context ends,
// and says how many are left.
func (k *Kit) WatchRemoval(pods []testpod.Pod) (await func(context.Context) (left int, err error), err error) {
	client := k.cluster.Client.CoreV1().Pods(pods[0].Namespace)
	list, err := client.List(k.ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return nil, err
	}
	watcher, err := client.Watch(k.ctx, metav1.ListOptions{ResourceVersion: list.ResourceVersion})
	if err != nil {
		return nil, err
	}
	k.onClose(watcher.Stop)
	left := map[string]bool{}
	for _, pod := range pods {
		left[pod.Name] = true
	}
	return func(ctx context.Context) (int, error) {
		for len(left) > 0 {
			select {
			case <-ctx.Done():
				return len(left), nil
			case event := <-watcher.ResultChan():
				pod, ok := event.Object.(metav1.Object)
				if !ok {
					return len(left), errors.New("the watch of the pods broke off")
				}
				if event.Type == watch.Deleted {
					delete(left, pod.GetName())
				}
			}
		}
		return 0, nil
	}, nil
}
