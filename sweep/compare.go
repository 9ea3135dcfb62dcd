package sweep

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"podsweep/rules"
)

// Compare judges one scan by two rule sets, and returns the pods whose decision
// differs, each with Was set. Another rule's name alone is no difference, and
// neither the cap nor the abort threshold applies. It cannot be applied.
func Compare(ctx context.Context, source Source, set, old *rules.Set, opts Options) *Result {
	results := judge(ctx, source, opts, set, old)
	result := results[0]
	result.Pods, result.Jobs = differing(result.Pods, results[1].Pods), differing(result.Jobs, results[1].Jobs)
	result.sort()
	return result
}

func differing(pods, old []*Pod) []*Pod {
	before := make(map[identity]*Pod, len(old))
	for _, pod := range old {
		before[identityOf(pod)] = pod
	}
	for _, pod := range pods {
		if pod.Was = before[identityOf(pod)]; pod.Was == nil {
			pod.Was = unmatched(pod)
		}
		delete(before, identityOf(pod))
	}
	for _, was := range before {
		pod := unmatched(was)
		pod.Was = was
		pods = append(pods, pod)
	}
	pods = slices.DeleteFunc(pods, func(pod *Pod) bool { return pod.decision == pod.Was.decision })
	for _, pod := range pods {
		if pod.Outcome == pod.Was.Outcome {
			pod.detail = &detail{cause: otherDecision, decision: pod.decision, was: pod.Was.decision}
		}
	}
	return pods
}

// An identity has the UID, because an archive may hold several pods of one name.
type identity struct {
	name types.NamespacedName
	uid  types.UID
}

func identityOf(pod *Pod) identity { return identity{pod.key(), pod.UID} }

func unmatched(pod *Pod) *Pod {
	record := &Pod{
		Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, Since: pod.Since,
		Outcome: Kept, decision: rules.Keep, verdict: NoMatch,
	}
	record.copyKindOf(pod)
	return record
}
