package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/archive"
	"podsweep/internal/kube"
)

type podReader interface {
	ReadPod(ctx context.Context, pod kube.PodRef) (json.RawMessage, *corev1.Pod, error)
	ReadLog(ctx context.Context, pod kube.PodRef, container string, previous bool, save func(io.Reader) error) error
}

// A diskArchiver copies a pod's manifest and logs from the cluster to the archive.
type diskArchiver struct {
	from podReader
	to   *archive.Archive
}

func (a diskArchiver) save(ctx context.Context, pod *Pod) error {
	err := a.write(ctx, pod)
	switch {
	case err == nil || kube.IsStopped(err) || errors.Is(err, kube.ErrGone) || errors.Is(err, kube.ErrChanged):
		return err
	case ctx.Err() != nil:
		return kube.StoppedError{Cause: context.Cause(ctx)}
	default:
		return fmt.Errorf("cannot archive it: %w", err)
	}
}

func (a diskArchiver) write(ctx context.Context, pod *Pod) error {
	manifest, decoded, err := a.from.ReadPod(ctx, pod.ref())
	if err != nil {
		return err
	}
	entry, err := a.to.Open(pod.Namespace, pod.Name, string(pod.UID))
	if err != nil {
		return err
	}
	defer entry.Close()
	if err := entry.WriteManifest(manifest); err != nil {
		return err
	}
	for _, log := range logsOf(decoded) {
		if err := a.copyLog(ctx, pod, entry, log); err != nil {
			return err
		}
	}
	return entry.Commit(pod.Rule, pod.verdict)
}

func (a diskArchiver) copyLog(ctx context.Context, pod *Pod, entry *archive.Entry, log archive.Log) error {
	err := a.from.ReadLog(ctx, pod.ref(), log.Container, log.Previous, func(content io.Reader) error {
		err := entry.WriteLog(log, content)
		if errors.Is(err, archive.ErrWrite) {
			return kube.NotRetryable(err)
		}
		return err
	})
	switch {
	case errors.Is(err, kube.ErrNoLog):
		entry.NoteMissing(log, kube.Describe(err))
	case kube.IsForbidden(err):
		return fmt.Errorf("missing permission: get on pods/log: %w", err)
	case err != nil:
		return fmt.Errorf("the log of %s: %w", log.Container, err)
	}
	return nil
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

// A notYetError asks for save to be called again at a later time.
type notYetError struct{ at time.Time }

func (notYetError) Error() string { return "waiting to ask for a log again" }
