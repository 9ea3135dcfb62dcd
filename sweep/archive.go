package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"podsweep/internal/archive"
	"podsweep/internal/kube"
)

// goneAfter is the time between the two answers that prove a log gone. A
// kubelet that has just restarted gives the same answer for a log that it has.
const goneAfter = 10 * time.Second

type podReader interface {
	ReadPod(ctx context.Context, pod kube.PodRef, spool kube.Spool, use func(json.RawMessage) error) ([]kube.Log, error)
	ReadLog(ctx context.Context, pod kube.PodRef, log kube.Log, to kube.Spool) error
}

// A notYetError asks for save to be called again at a later time.
type notYetError struct{ at time.Time }

func (notYetError) Error() string { return "waiting to ask again for a log that seems to be gone" }

// A diskArchiver copies a pod's manifest and logs from the cluster to the archive.
type diskArchiver struct {
	from podReader
	to   *archive.Archive

	mu      sync.Mutex
	waiting map[*Pod]missingLogs
}

// missingLogs is all that stays in memory between the two visits to a pod.
type missingLogs struct {
	logs []kube.Log
	// askAgainAt is zero if each log is known to be absent.
	askAgainAt time.Time
}

func newDiskArchiver(from podReader, to *archive.Archive) *diskArchiver {
	return &diskArchiver{from: from, to: to, waiting: map[*Pod]missingLogs{}}
}

func (a *diskArchiver) save(ctx context.Context, pod *Pod) error {
	err := a.write(ctx, pod)
	switch {
	case err == nil || kube.IsStopped(err) || errors.Is(err, kube.ErrGone) || errors.Is(err, kube.ErrChanged) || errors.As(err, new(notYetError)):
		return err
	case ctx.Err() != nil:
		return kube.StoppedError{Cause: context.Cause(ctx)}
	default:
		return fmt.Errorf("cannot archive it: %w", err)
	}
}

func (a *diskArchiver) write(ctx context.Context, pod *Pod) error {
	entry, err := a.to.Open(pod.Namespace, pod.Name, string(pod.UID))
	if err != nil {
		return err
	}
	defer entry.Close()

	a.mu.Lock()
	missing, visited := a.waiting[pod]
	delete(a.waiting, pod)
	a.mu.Unlock()
	if !visited {
		if missing, err = a.firstVisit(ctx, pod, entry); err != nil {
			return err
		}
	}
	if time.Now().Before(missing.askAgainAt) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.waiting[pod] = missing
		return notYetError{missing.askAgainAt}
	}
	for _, log := range missing.logs {
		if err := a.settle(ctx, pod, entry, log); err != nil {
			return err
		}
	}
	return entry.Commit(pod.Rule, pod.verdict)
}

// firstVisit saves the manifest, and every log that the kubelet has.
func (a *diskArchiver) firstVisit(ctx context.Context, pod *Pod, entry *archive.Entry) (missing missingLogs, err error) {
	logs, err := a.copyManifest(ctx, pod, entry)
	if err != nil {
		return missing, err
	}
	for _, log := range logs {
		if log.Absent != "" {
			missing.logs = append(missing.logs, log)
			continue
		}
		err := a.copyLog(ctx, pod, entry, log, false)
		if errors.Is(err, kube.ErrNoLog) {
			missing.logs, missing.askAgainAt = append(missing.logs, log), time.Now().Add(goneAfter)
		} else if err != nil {
			return missing, err
		}
	}
	return missing, nil
}

// settle saves a log that the first visit did not get, or notes that it is gone.
func (a *diskArchiver) settle(ctx context.Context, pod *Pod, entry *archive.Entry, log kube.Log) error {
	if log.Absent != "" {
		return entry.NoteMissing(log, log.Absent)
	}
	err := a.copyLog(ctx, pod, entry, log, true)
	if errors.Is(err, kube.ErrNoLog) {
		return entry.NoteMissing(log, kube.Describe(err))
	}
	return err
}

func (a *diskArchiver) copyManifest(ctx context.Context, pod *Pod, entry *archive.Entry) ([]kube.Log, error) {
	manifest, err := entry.NewDraft()
	if err != nil {
		return nil, err
	}
	defer manifest.Close()
	logs, err := a.readPod(ctx, pod, entry, manifest.WriteManifest)
	if err != nil {
		return nil, err
	}
	return logs, entry.KeepManifest(manifest)
}

func (a *diskArchiver) readPod(ctx context.Context, pod *Pod, entry *archive.Entry, use func(json.RawMessage) error) ([]kube.Log, error) {
	spool, err := entry.NewDraft()
	if err != nil {
		return nil, err
	}
	defer spool.Close()
	return a.from.ReadPod(ctx, pod.ref(), spool, use)
}

func (a *diskArchiver) copyLog(ctx context.Context, pod *Pod, entry *archive.Entry, log kube.Log, afterWait bool) error {
	draft, err := entry.NewDraft()
	if err != nil {
		return err
	}
	defer draft.Close()
	switch err := a.from.ReadLog(ctx, pod.ref(), log, draft); {
	case errors.Is(err, kube.ErrNoLog):
		return err
	case kube.IsForbidden(err):
		return fmt.Errorf("missing permission: get on pods/log: %w", err)
	case err != nil:
		return fmt.Errorf("the log of %s: %w", log.Container, err)
	}
	if afterWait {
		// Logs are read by name, and another pod may have taken the name meanwhile.
		if _, err := a.readPod(ctx, pod, entry, func(json.RawMessage) error { return nil }); err != nil {
			return err
		}
	}
	return entry.KeepLog(log, draft)
}
