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
	before := make(map[identity]*Pod, len(results[1].Pods))
	for _, pod := range results[1].Pods {
		before[identityOf(pod)] = pod
	}
	for _, pod := range result.Pods {
		if pod.Was = before[identityOf(pod)]; pod.Was == nil {
			pod.Was = unmatched(pod)
		}
		delete(before, identityOf(pod))
	}
	for _, was := range before {
		pod := unmatched(was)
		pod.Was = was
		result.Pods = append(result.Pods, pod)
	}
	result.Pods = slices.DeleteFunc(result.Pods, func(pod *Pod) bool { return pod.decision == pod.Was.decision })
	for _, pod := range result.Pods {
		if pod.Outcome == pod.Was.Outcome {
			pod.detail = &detail{cause: otherDecision, decision: pod.decision, was: pod.Was.decision}
		}
	}
	slices.SortFunc(result.Pods, oldestFirst)
	return result
}

// An identity has the UID, because an archive may hold several pods of one name.
type identity struct {
	name types.NamespacedName
	uid  types.UID
}

func identityOf(pod *Pod) identity { return identity{pod.key(), pod.UID} }

func unmatched(pod *Pod) *Pod {
	return &Pod{
		Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, Since: pod.Since,
		Outcome: Kept, decision: rules.Keep, verdict: NoMatch,
	}
}
