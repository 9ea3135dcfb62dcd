package podstate

import "time"

// A status keeps only a container's last run and its number of restarts. The
// kubelet's timing bounds how long ago the earlier runs can have been.
const (
	// maxBackOff is the kubelet's longest wait before a restart.
	maxBackOff = 5 * time.Minute
	// backOffReset is the length of a run after which the kubelet restarts a
	// container at once. Such a run ends a crash loop.
	backOffReset = 10 * time.Minute
)

// lastRun returns how long the container's previous run was, or zero if that is not recorded.
func (c Container) lastRun() time.Duration {
	end := finishedAt(c.LastTerminationState)
	if end.IsZero() || Usable(c.LastTerminationState.Terminated.StartedAt.Time).IsZero() {
		return 0
	}
	return end.Sub(c.LastTerminationState.Terminated.StartedAt.Time)
}

// waitingSince returns the earliest that a waiting container can have begun to
// wait for its present reason, or the zero time if only the pod can tell.
func (c Container) waitingSince() time.Time {
	end := finishedAt(c.LastTerminationState)
	// The kubelet shows these two by turns for a container that cannot start.
	looping := c.State.Waiting.Reason == "CrashLoopBackOff" || c.State.Waiting.Reason == "RunContainerError"
	if !looping || c.lastRun() > backOffReset {
		return end
	}
	return cyclesBefore(end, c.RestartCount, backOffReset+maxBackOff)
}

// restartedSince returns the earliest that the container can have reached this
// many restarts, if its earlier runs were like the last. It may be the zero time.
func (c Container) restartedSince(least int32) time.Time {
	var last latestTime
	last.seeState(c.LastTerminationState)
	last.seeState(c.State)
	return cyclesBefore(last.Time, c.RestartCount-least, max(c.lastRun(), backOffReset)+maxBackOff)
}

func cyclesBefore(t time.Time, cycles int32, each time.Duration) time.Time {
	// Seconds in a float, because a Duration overflows at 292 years.
	return Usable(time.Unix(int64(max(0, float64(t.Unix())-float64(cycles)*each.Seconds())), 0).UTC())
}

// notReadyWith dates a symptom of the containers that show it. It began when
// the pod stopped being Ready, or with the first of them if that is later.
func (p *Pod) notReadyWith(symptom func(Container) (since time.Time, shows bool)) time.Time {
	notReady := p.NotReadySince()
	var first time.Time
	for c := range p.Containers() {
		switch since, shows := symptom(c); {
		case !shows:
		case notReady.IsZero() || !since.After(notReady):
			return notReady
		case first.IsZero() || since.Before(first):
			first = since
		}
	}
	return first
}

// RestartedSince returns since when the pod has been not Ready with a container
// of at least so many restarts, or the zero time.
func (p *Pod) RestartedSince(least int32) time.Time {
	return p.notReadyWith(func(c Container) (time.Time, bool) { return c.restartedSince(least), c.RestartCount >= least })
}

// waitingSince returns since when a container has waited for a wanted reason, or the zero time.
func (p *Pod) waitingSince(wanted func(reason string) bool) time.Time {
	return p.notReadyWith(func(c Container) (time.Time, bool) {
		if waiting := c.State.Waiting; waiting == nil || waiting.Reason == "" || !wanted(waiting.Reason) {
			return time.Time{}, false
		}
		return c.waitingSince(), true
	})
}
