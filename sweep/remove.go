package sweep

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"podsweep/rules"
)

// A removal is the requests that remove one pod.
type removal struct {
	*applier
	pod       *Pod
	letNextGo func()
	// reply is the answer to the latest request.
	reply rest.Result
	// accepted is set once the server has taken the delete or the eviction.
	accepted bool
	// unsure is set if an attempt may have been carried out unheard.
	unsure bool
}

func (r *removal) carryOut(ctx context.Context) error {
	if r.archive != nil {
		// One slow log must not hold the others up.
		r.letNextGo()
		if err := r.save(ctx); err != nil {
			return err
		}
	}
	switch r.pod.decision {
	case rules.Evict:
		return r.evict(ctx)
	case rules.Force:
		return r.force(ctx)
	default:
		return r.delete(ctx, r.deleteOptions())
	}
}

// deleteOptions ties a request to the very pod that was judged.
func (r *removal) deleteOptions() *metav1.DeleteOptions {
	return &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &r.pod.UID, ResourceVersion: &r.pod.resourceVersion}}
}

func (r *removal) deletion(options *metav1.DeleteOptions) *rest.Request {
	return r.podRequest(http.MethodDelete, r.pod).Body(options)
}

// sendPaced sends a request under the rate limit on removals.
func (r *removal) sendPaced(ctx context.Context, request *rest.Request) error {
	lane := r.lanes.removal
	lane.flight = r.closing
	return r.send(ctx, lane, func(ctx context.Context) error {
		r.letNextGo()
		r.reply = request.Do(ctx)
		return r.reply.Error()
	})
}

// commit sends the request that removes the pod.
func (r *removal) commit(ctx context.Context, request *rest.Request) error {
	err := r.sendPaced(ctx, request)
	r.accepted = err == nil
	r.unsure = r.unsure || err != nil && !hadNoEffect(err)
	return err
}

func (r *removal) delete(ctx context.Context, options *metav1.DeleteOptions) error {
	return r.retry(ctx, r.lanes.removal, func() error { return r.commit(ctx, r.deletion(options)) })
}

// evict asks with a dry-run delete first, on every attempt: an eviction skips
// the admission policies on delete, and a stale one still spends the budget.
func (r *removal) evict(ctx context.Context) error {
	rehearsal := r.deleteOptions()
	rehearsal.DryRun = []string{metav1.DryRunAll}
	eviction := &policyv1.Eviction{
		ObjectMeta:    metav1.ObjectMeta{Namespace: r.pod.Namespace, Name: r.pod.Name},
		DeleteOptions: r.deleteOptions(),
	}
	return r.retry(ctx, r.lanes.removal, func() error {
		if err := r.sendPaced(ctx, r.deletion(rehearsal)); err != nil {
			return err
		}
		return r.commit(ctx, r.podRequest(http.MethodPost, r.pod).SubResource("eviction").Body(eviction))
	})
}

// force deletes before it takes finalizers off, so that a pod whose delete is
// refused keeps them.
func (r *removal) force(ctx context.Context) error {
	options := r.deleteOptions()
	options.GracePeriodSeconds = new(int64)
	if err := r.delete(ctx, options); err != nil {
		return err
	}
	var marked corev1.Pod
	if err := r.reply.Into(&marked); err != nil || len(marked.Finalizers) == 0 {
		return err
	}
	return r.takeFinalizersOff(&marked)
}

// takeFinalizersOff takes off all. The verdict allowed each of them, and the
// preconditions of both requests ensure that none has been added since.
func (r *removal) takeFinalizersOff(marked *corev1.Pod) error {
	body := fmt.Appendf(nil, `{"metadata":{"uid":%q,"resourceVersion":%q,"finalizers":null}}`, marked.UID, marked.ResourceVersion)
	// Half done is worse than a moment late, so this goes on while the run closes.
	err := r.retry(r.closing, r.lanes.removal, func() error {
		request := r.podRequest(http.MethodPatch, r.pod).SetHeader("Content-Type", string(types.MergePatchType)).Body(body)
		return r.sendPaced(r.closing, request)
	})
	if isGone(err, r.pod.Name) {
		return nil
	}
	return err
}

// outcome turns the end of a removal into an outcome, and says what happened.
func (r *removal) outcome(err error) (Outcome, string) {
	if err == nil {
		return Deleted, ""
	}
	outcome, event := Failed, describe(err)
	var stopped stoppedError
	switch {
	case isBudgetRefusal(err):
		outcome, event = Blocked, "a disruption budget refused: "+event
	case isGone(err, r.pod.Name) || errors.Is(err, errPodGone):
		outcome, event = Gone, "it had already left"
	case statusCode(err) == http.StatusConflict || errors.Is(err, errPodChanged):
		outcome, event = Changed, "it changed after the scan"
	case errors.As(err, &stopped) && !errors.Is(stopped.cause, errForbidden) && !r.unsure && !r.accepted:
		outcome = Deferred
	}
	switch {
	case r.accepted:
		event = "marked for deletion, but its finalizers remain: " + event
	case r.unsure:
		event += " (an attempt without a clear answer may have removed it)"
	}
	return outcome, event
}
