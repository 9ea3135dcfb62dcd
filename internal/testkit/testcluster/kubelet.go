package testcluster

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// logRecordBytes is the size at which containerd splits a long line.
const logRecordBytes = 16 << 10

// A LogRequest is the API server's request to a kubelet for one log.
type LogRequest struct {
	*http.Request
	Pod, Container string
}

// A Kubelet stands in for a kubelet's log endpoint.
type Kubelet struct{ server *httptest.Server }

// StartKubelet answers each request with serve. To hang, serve waits for the
// request's context to end.
func StartKubelet(serve func(http.ResponseWriter, LogRequest)) *Kubelet {
	mux := http.NewServeMux()
	mux.HandleFunc("/containerLogs/{namespace}/{pod}/{container}", func(out http.ResponseWriter, r *http.Request) {
		serve(out, LogRequest{r, r.PathValue("pod"), r.PathValue("container")})
	})
	return &Kubelet{httptest.NewTLSServer(mux)}
}

// Advertise makes a node's status point at this kubelet.
func (k *Kubelet) Advertise(status *corev1.NodeStatus) {
	address := k.server.Listener.Addr().(*net.TCPAddr)
	status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: address.IP.String()}}
	status.DaemonEndpoints.KubeletEndpoint.Port = int32(address.Port)
}

// Close ends the requests that hang, and stops the kubelet.
func (k *Kubelet) Close() {
	k.server.CloseClientConnections()
	k.server.Close()
}

// LogReply returns what a kubelet sends of a container's output, given
// tailLines and timestamps. Like a kubelet, it counts the runtime's records,
// of which a long line has several. Each is a millisecond after the last.
func LogReply(output string, query url.Values) []byte {
	var records []string
	for line := range strings.Lines(output) {
		for len(line) > logRecordBytes+1 {
			records, line = append(records, line[:logRecordBytes]), line[logRecordBytes:]
		}
		records = append(records, line)
	}
	first := 0
	if tail, err := strconv.Atoi(query.Get("tailLines")); err == nil {
		first = max(0, len(records)-tail)
	}
	stamped := query.Get("timestamps") == "true"
	var reply bytes.Buffer
	for i := first; i < len(records); i++ {
		if stamped && (i == first || strings.HasSuffix(records[i-1], "\n")) {
			reply.WriteString(time.UnixMilli(1.7e12 + int64(i)).UTC().Format("2006-01-02T15:04:05.000000000Z07:00 "))
		}
		reply.WriteString(records[i])
	}
	return reply.Bytes()
}
