package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"

	"podsweep/internal/archive"
)

var (
	errPodGone    = errors.New("the pod is gone")
	errPodChanged = errors.New("the pod has changed")
)

// save archives the manifest and the logs. If it fails, the pod stays.
func (r *removal) save(ctx context.Context) error {
	manifest, pod, err := r.readManifest(ctx)
	if err == nil {
		err = r.write(ctx, manifest, pod)
	}
	if err == nil || isStopped(err) || errors.Is(err, errPodGone) || errors.Is(err, errPodChanged) {
		return err
	}
	if ctx.Err() != nil {
		return stoppedError{cause: context.Cause(ctx)}
	}
	if statusCode(err) != 0 {
		// A kubelet's 404 or 409 must not pass for the pod's.
		err = errors.New(err.Error())
	}
	return fmt.Errorf("cannot archive it: %w", err)
}

// readManifest lists the one pod, which needs no permission beyond the scan's.
func (r *removal) readManifest(ctx context.Context) (json.RawMessage, *corev1.Pod, error) {
	var list struct {
		Kind  string            `json:"kind"`
		Items []json.RawMessage `json:"items"`
	}
	q := query{namespace: r.pod.Namespace, fieldSelector: fields.OneTermEqualSelector("metadata.name", r.pod.Name).String()}
	err := r.do(ctx, r.lanes.lookup, func(ctx context.Context) error {
		result := r.listRequest("pods", q, "").SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx)
		if err := result.Error(); err != nil {
			return err
		}
		if body, _ := result.Raw(); json.Unmarshal(body, &list) != nil || list.Kind != "PodList" {
			return errNotAList
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if len(list.Items) == 0 {
		return nil, nil, errPodGone
	}
	var pod corev1.Pod
	if err := json.Unmarshal(list.Items[0], &pod); err != nil {
		return nil, nil, err
	}
	if pod.UID != r.pod.UID || pod.ResourceVersion != r.pod.resourceVersion {
		return nil, nil, errPodChanged
	}
	return list.Items[0], &pod, nil
}

func (r *removal) write(ctx context.Context, manifest json.RawMessage, pod *corev1.Pod) error {
	entry, err := r.archive.Open(pod.Namespace, pod.Name, string(pod.UID))
	if err != nil {
		return err
	}
	defer entry.Close()
	if err := entry.WriteManifest(manifest); err != nil {
		return err
	}
	for _, log := range logsOf(pod) {
		err := r.do(ctx, r.lanes.log, func(ctx context.Context) error { return r.copyLog(ctx, entry, log) })
		if code := statusCode(err); code == http.StatusBadRequest || code == http.StatusNotFound {
			entry.NoteMissing(log, describe(err))
		} else if statusCode(err) == http.StatusForbidden {
			return fmt.Errorf("missing permission: get on pods/log: %w", err)
		} else if err != nil {
			return fmt.Errorf("the log of %s: %w", log.Container, err)
		}
	}
	return entry.Commit(r.pod.Rule, r.pod.verdict)
}

func (r *removal) copyLog(ctx context.Context, entry *archive.Entry, log archive.Log) error {
	request := r.podRequest(http.MethodGet, r.pod).SubResource("log").Param("container", log.Container).
		SetHeader("Accept", runtime.ContentTypeJSON+", */*")
	if log.Previous {
		request.Param("previous", "true")
	}
	body, err := request.Stream(ctx)
	if err != nil {
		return err
	}
	defer body.Close()
	return entry.WriteLog(log, body)
}

// logsOf lists each container's log, and its previous run's if it was restarted.
func logsOf(pod *corev1.Pod) []archive.Log {
	var logs []archive.Log
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			logs = append(logs, archive.Log{Container: containers[i].Name})
		}
	}
	for i := range pod.Spec.EphemeralContainers {
		logs = append(logs, archive.Log{Container: pod.Spec.EphemeralContainers[i].Name})
	}
	for _, statuses := range [][]corev1.ContainerStatus{pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses} {
		for i := range statuses {
			if statuses[i].RestartCount > 0 {
				logs = append(logs, archive.Log{Container: statuses[i].Name, Previous: true})
			}
		}
	}
	return logs
}
