package sweep

import "podsweep/internal/kube"

// maxEventFailures is how many events may fail in a row in one namespace
// before the rest are not tried.
const maxEventFailures = 5

// recordEvent never fails a removal: the pod is gone, and the log says so too.
func (a *applier) recordEvent(pod *Pod, namespace *namespaceState) {
	if namespace.eventFailures.Load() >= maxEventFailures {
		return
	}
	err := a.remover.RecordEvent(a.inFlight, pod.ref(), "podsweep removed the "+pod.noun()+" by rule "+pod.Rule+": "+pod.verdict)
	if err == nil {
		namespace.eventFailures.Store(0)
		return
	}
	namespace.eventFailures.Add(1)
	a.eventWarning.Do(func() {
		a.opts.log().Warn("cannot record an Event for a removal; that needs the permission create on events", "error", kube.Describe(err))
	})
}
