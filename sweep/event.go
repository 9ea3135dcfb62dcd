package sweep

import (
	"context"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/text"
)

// maxEventFailures is how many events may fail in a row in one namespace
// before the rest are not tried.
const maxEventFailures = 5

// recordEvent never fails a removal: the pod is gone, and the log says so too.
func (a *applier) recordEvent(pod *Pod, home *namespace) {
	if home.eventFailures.Load() >= maxEventFailures {
		return
	}
	now := metav1.NewTime(a.now())
	event := &corev1.Event{
		// A name that follows from the pod makes a retry harmless.
		ObjectMeta:     metav1.ObjectMeta{Namespace: pod.Namespace, Name: "podsweep." + string(pod.UID) + "." + pod.resourceVersion},
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
		Type:           corev1.EventTypeNormal,
		Reason:         "Swept",
		Message:        text.Clip(text.Safe("podsweep removed the pod by rule "+pod.Rule+": "+pod.verdict), 1000),
		Source:         corev1.EventSource{Component: "podsweep"},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	err := a.do(a.closing, a.lanes.event, func(ctx context.Context) error {
		return a.request(http.MethodPost).Namespace(pod.Namespace).Resource("events").Body(event).Do(ctx).Error()
	})
	if err == nil || statusCode(err) == http.StatusConflict {
		home.eventFailures.Store(0)
		return
	}
	home.eventFailures.Add(1)
	a.warnOnce.Do(func() {
		a.opts.log().Warn("cannot record an Event for a removal; that needs the permission create on events", "error", describe(err))
	})
}
