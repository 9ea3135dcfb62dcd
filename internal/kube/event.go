package kube

import (
	"context"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/text"
)

// RecordEvent leaves an Event on a pod or Job that was removed.
func (c *Client) RecordEvent(ctx context.Context, pod PodRef, message string) error {
	now := metav1.NewTime(c.Now())
	event := &corev1.Event{
		// A name that follows from the pod makes a retry harmless.
		ObjectMeta:     metav1.ObjectMeta{Namespace: pod.Namespace, Name: "podsweep." + string(pod.UID) + "." + pod.ResourceVersion},
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
		Type:           corev1.EventTypeNormal,
		Reason:         "Swept",
		Message:        text.Clip(text.Safe(message), 1000),
		Source:         corev1.EventSource{Component: "podsweep"},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	if pod.IsJob {
		event.InvolvedObject.APIVersion, event.InvolvedObject.Kind = "batch/v1", "Job"
	}
	err := c.do(ctx, c.policies.event, func(ctx context.Context) error {
		return c.request(http.MethodPost).Namespace(pod.Namespace).Resource("events").Body(event).Do(ctx).Error()
	})
	if statusCode(err) == http.StatusConflict {
		return nil
	}
	return err
}
