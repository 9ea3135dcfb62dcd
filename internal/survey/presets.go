package survey

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podsweep/rules"
)

// A presetIndex tells which preset recognises a pod.
type presetIndex struct {
	all *rules.Set
	// specificity is higher for a rule that says more about who made the pod.
	specificity map[string]int
	// removesUnfinished has the presets that a draft sets to report.
	removesUnfinished map[string]bool
}

// A presetRule is the little that a survey must know of one.
type presetRule struct {
	Name, Action               string
	Phase, Labels, Annotations yaml.Node
	PodName                    yaml.Node `yaml:"podName"`
	OwnerKind                  yaml.Node `yaml:"ownerKind"`
}

var loadPresets = sync.OnceValues(func() (*presetIndex, error) {
	// A preset that fits any producer's pods says nothing about who made one.
	names := slices.DeleteFunc(rules.PresetNames(), func(name string) bool { return name == "any-producer" || name == "long-running" })
	all, err := rules.Load(nil, names)
	if err != nil {
		return nil, err
	}
	index := &presetIndex{all, map[string]int{}, map[string]bool{}}
	for _, preset := range names {
		var file struct{ Rules []presetRule }
		data, _ := rules.Preset(preset)
		if err := yaml.Unmarshal(data, &file); err != nil {
			return nil, err
		}
		for _, r := range file.Rules {
			index.specificity[r.Name] = r.specificity()
			index.removesUnfinished[preset] = index.removesUnfinished[preset] || r.Action != "report" && r.selectsUnfinished()
		}
	}
	return index, nil
})

func (r *presetRule) specificity() (n int) {
	for i, says := range []bool{!r.OwnerKind.IsZero(), !r.PodName.IsZero(), demandsAKey(&r.Annotations), demandsAKey(&r.Labels)} {
		if says {
			n += 1 << i
		}
	}
	return n
}

// demandsAKey is false of a selector that only leaves some pods out.
func demandsAKey(n *yaml.Node) bool {
	n = cmp.Or(n.Alias, n)
	selector, err := labels.Parse(n.Value)
	return n.Kind == yaml.MappingNode || err == nil && !selector.Matches(labels.Set{})
}

func (r *presetRule) selectsUnfinished() bool {
	phases := cmp.Or(r.Phase.Alias, &r.Phase)
	return slices.ContainsFunc(append([]*yaml.Node{phases}, phases.Content...), func(phase *yaml.Node) bool {
		return phase.Value != "" && phase.Value != string(corev1.PodSucceeded) && phase.Value != string(corev1.PodFailed)
	})
}

// recognising returns the preset whose rule fits a pod most closely, or "". The
// names are those of the presets' rules that cover it.
func (x *presetIndex) recognising(names []string) string {
	if len(names) == 0 {
		return ""
	}
	preset, _, _ := strings.Cut(slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(x.specificity[a], x.specificity[b]) }), "/")
	return preset
}

func (r *Result) usesPreset(preset string) bool { return namesPreset(r.ruleNames, preset) }
