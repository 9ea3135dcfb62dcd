package rules

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// byOwner is the one value of groupBy that is not the key of a label.
const byOwner = "owner"

// readNewest tests only that the pod can be ranked. The Ranking compares pods.
func readNewest(v value, r *rule) check {
	r.newest = int(v.positive())
	return check{
		test: func(in input) finding {
			switch since, unknown := in.ageStart(r); {
			case unknown != nil:
				return undecidedBy(unknown)
			case since.After(in.now):
				// Such a pod would outrank the real newest until its time comes.
				return undecidedBy(ageInTheFuture{})
			default:
				return finding{truth: yes}
			}
		},
		describe: func(in input, f finding) string {
			since, _ := in.ageStart(r)
			return f.foundOr("ranked by " + timestamp(since))
		},
	}
}

func readGroupBy(v value, r *rule) check {
	r.groupBy = v.checked(validation.IsQualifiedName, "write owner, or the key of a label")
	if r.groupBy == byOwner {
		return check{
			test:     func(in input) finding { return holdsIf(len(in.pod.OwnerReferences) > 0) },
			describe: fromPod(describeOwners),
		}
	}
	if strings.EqualFold(r.groupBy, byOwner) || r.groupBy == "namespace" {
		v.refuse("would be read as a label's key; write owner in lower case, or leave groupBy out to count by namespace alone")
	}
	return check{
		test: func(in input) finding { return holdsIf(metav1.HasLabel(in.pod.ObjectMeta, r.groupBy)) },
		describe: func(in input, f finding) string {
			if f.truth == yes {
				return r.groupBy + "=" + in.pod.Labels[r.groupBy]
			}
			return "no " + r.groupBy
		},
	}
}

// group returns what the pod is ranked within, for a rule that it matches.
func (e *evaluation) group(r *rule) string {
	if r.groupBy != byOwner {
		return e.pod.Labels[r.groupBy]
	}
	ref := cmp.Or(metav1.GetControllerOfNoCopy(e.pod.Pod), &e.pod.OwnerReferences[0])
	if ref.UID == "" {
		return ownerName(ref)
	}
	return string(ref.UID)
}
