package testsick

import (
	"fmt"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testpod"
)

// Kubelet makes a ready node whose log requests go to serve, and returns its name.
func (k *Kit) Kubelet(serve func(http.ResponseWriter, testcluster.LogRequest)) (string, error) {
	kubelet := testcluster.StartKubelet(serve)
	k.onClose(kubelet.Close)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: uniqueName("stand-in")}}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastTransitionTime: testpod.Ago(testpod.Day)}}
	kubelet.Advertise(&node.Status)
	_, err := k.cluster.Client.CoreV1().Nodes().Create(k.ctx, node, metav1.CreateOptions{})
	return node.Name, err
}

// Log returns the whole log of a pod's container.
func Log(pod string) string {
	var log strings.Builder
	for step := range 50 {
		fmt.Fprintf(&log, "%s has done step %d\n", pod, step)
	}
	return log.String()
}

// ServeLog answers with Log, as a healthy kubelet does.
func ServeLog(w http.ResponseWriter, r testcluster.LogRequest) {
	_, _ = w.Write(testcluster.LogReply(Log(r.Pod), r.URL.Query()))
}
