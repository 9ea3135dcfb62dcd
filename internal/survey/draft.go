package survey

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"podsweep/internal/duration"
	"podsweep/internal/text"
	"podsweep/rules"
)

// maxDraftedRules leaves room for the user's own under the limit of a set.
const maxDraftedRules = 500

// conditions are keys of the rule language. The YAML library quotes their values.
type conditions struct {
	Name            string       `yaml:"name,omitempty"`
	Action          string       `yaml:"action,omitempty"`
	Phase           []string     `yaml:"phase,flow,omitempty"`
	Terminating     *bool        `yaml:"terminating,omitempty"`
	Namespace       []string     `yaml:"namespace,flow,omitempty"`
	PodName         string       `yaml:"podName,omitempty"`
	Labels          string       `yaml:"labels,omitempty"`
	OwnerKind       string       `yaml:"ownerKind,omitempty"`
	Owner           string       `yaml:"owner,omitempty"`
	Reason          string       `yaml:"reason,omitempty"`
	MinRestarts     int          `yaml:"minRestarts,omitempty"`
	ContainerExited []string     `yaml:"containerExited,flow,omitempty"`
	AgeFrom         string       `yaml:"ageFrom,omitempty"`
	OlderThan       string       `yaml:"olderThan,omitempty"`
	When            string       `yaml:"when,omitempty"`
	Unless          []conditions `yaml:"unless,omitempty"`
}

const (
	header = `# Drafted by "podsweep survey". Only the presets remove pods, and only finished ones.
# Each rule reports. When you know that its pods are not needed, set its action to
# delete, and its olderThan to how long you want to keep them. Preview with
# "podsweep plan -f FILE".
`
	additionsHeader = `# These are only the additions to the rules that you gave. Put this file in one
# directory with yours, or merge the two.
`
)

// Draft returns a rules file that covers every group, or with given rules only
// what those leave uncovered.
func (r *Result) Draft() []byte {
	out := bytes.NewBufferString(header)
	if r.HasRules {
		out.WriteString("#\n" + additionsHeader)
	}
	if len(r.Jobs) > 0 {
		out.WriteString("#\n# This draft is for pods. It has no rule for the finished Jobs that the survey shows.\n")
	}
	out.WriteString("version: 1\n")
	presets, drafted := r.draftPresets(), r.draftRules()
	switch {
	case presets == "" && drafted == "" && r.HasRules:
		out.WriteString("\n# Your rules cover every group of pods, so there is nothing to add.\nrules: []\n")
	case presets == "" && drafted == "":
		out.WriteString("\n# No pod is leaking. A file needs a rule, and this preset only reports.\npresets: [stuck-terminating]\n")
	}
	if presets != "" {
		out.WriteString("\npresets:\n" + presets)
	}
	if drafted != "" {
		out.WriteString("\nrules:" + drafted)
	}
	return out.Bytes()
}

func (r *Result) draftPresets() string {
	index, _ := loadPresets()
	var out strings.Builder
	for _, p := range r.producers() {
		if p.basis != ByPreset || r.usesPreset(p.name) || !slices.ContainsFunc(p.shapes, func(s *shape) bool { return s.uncovered > 0 }) {
			continue
		}
		for _, g := range r.Groups {
			if g.producer == p {
				out.WriteString(r.describe(g))
			}
		}
		if index.removesUnfinished[p.name] {
			out.WriteString(comment("It removes pods that have not finished. To let it, leave out the action."))
			fmt.Fprintf(&out, "  - {name: %s, action: report}\n", p.name)
		} else {
			fmt.Fprintf(&out, "  - %s\n", p.name)
		}
	}
	return out.String()
}

// producers returns each once, the worst first.
func (r *Result) producers() (all []*producer) {
	seen := map[*producer]bool{}
	for _, g := range r.Groups {
		if !seen[g.producer] {
			seen[g.producer], all = true, append(all, g.producer)
		}
	}
	return all
}

func (r *Result) draftRules() string {
	var out strings.Builder
	taken := map[string]bool{}
	for _, name := range r.ruleNames {
		taken[name] = true
	}
	producers, count := r.producers(), 0
	var rest []State
	for _, g := range r.Groups {
		own := g.producer.shapes
		if g.Basis == ByPreset {
			own = slices.DeleteFunc(slices.Clone(own), func(s *shape) bool { return !s.presetMisses || s.state != g.State })
		}
		if g.Uncovered == 0 || len(own) == 0 {
			continue
		}
		x := selectPods(g, own, producers)
		rule := stateConditions(g.State, g.endedContainers, x.conditions())
		for _, exemption := range x.unless {
			rule.Unless = append(rule.Unless, exemption.conditions())
		}
		rule.Name = unique(ruleName(g), "-", taken)
		item, loads := listItem(rule)
		if count++; !loads || count > maxDraftedRules || out.Len() > rules.MaxBytes/2 {
			rest = append(rest, g.State)
			continue
		}
		out.WriteString("\n" + r.describe(g) + warningsOf(g, x) + item)
	}
	for _, state := range slices.Compact(slices.Sorted(slices.Values(rest))) {
		rule := stateConditions(state, nil, conditions{Name: unique("other-"+string(state), "-", taken)})
		item, _ := listItem(rule)
		out.WriteString("\n" + comment("The groups that have no rule of their own. This matches any producer, so keep it a report.") + item)
	}
	return out.String()
}

// stateConditions makes a rule report the pods in one state.
func stateConditions(state State, endedContainers []string, c conditions) conditions {
	also := func(when string) {
		if c.When != "" {
			when += " && " + c.When
		}
		c.When = when
	}
	c.Action = "report"
	switch state {
	case Finished:
		c.Phase, c.OlderThan = []string{"Succeeded", "Failed"}, duration.Format(finishedFor)
	case Unschedulable:
		c.Phase, c.OlderThan = []string{"Pending"}, duration.Format(pendingFor)
		also(`pod.spec.?nodeName.orValue('') == '' && !has(pod.spec.schedulingGates)`)
	case StuckPending:
		c.Phase, c.OlderThan = []string{"Pending"}, duration.Format(pendingFor)
		also(`pod.spec.?nodeName.orValue('') != '' && pod.status.?containerStatuses.orValue([]).all(c, !has(c.state.running)) && ` +
			`pod.status.?initContainerStatuses.orValue([]).all(c, !has(c.state.running) || pod.spec.initContainers.exists(i, i.name == c.name && has(i.restartPolicy)))`)
	case PartlyEnded:
		c.Phase, c.OlderThan, c.ContainerExited = []string{"Running"}, duration.Format(partlyEndedFor), endedContainers
		if len(endedContainers) == 0 || len(endedContainers) > maxEndedContainers || slices.ContainsFunc(endedContainers, changesWithTheRun) {
			c.ContainerExited = nil
			also(`pod.status.?containerStatuses.orValue([]).exists(c, c.state.?terminated.?finishedAt.hasValue() && ` +
				`timestamp(c.state.terminated.finishedAt) <= now - duration('6h'))`)
		}
	case CrashLooping:
		c.Phase, c.Reason, c.MinRestarts = []string{"Pending", "Running"}, "CrashLoopBackOff", leastRestarts
		c.AgeFrom, c.OlderThan = "created", "0s"
	case Terminating:
		c.Phase, c.Terminating = []string{"Pending", "Running", "Succeeded", "Failed", "Unknown"}, new(true)
		c.OlderThan = duration.Format(terminatingFor)
	}
	return c
}

func changesWithTheRun(container string) bool {
	return hasGeneratedWord(container, 0) || len(validation.IsDNS1123Label(container)) > 0
}

func isNoNamespace(name string) bool { return len(validation.IsDNS1123Label(name)) > 0 }

// listItem returns a rule as an item of a list, and whether it loads with no
// warning. Its values come from pods, which a dump can make anything.
func listItem(rule conditions) (item string, loads bool) {
	var data bytes.Buffer
	encoder := yaml.NewEncoder(&data)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode([]conditions{rule}), encoder.Close()); err != nil {
		return "", false
	}
	for line := range strings.Lines(data.String()) {
		item += "  " + line
	}
	set, err := rules.Load([]rules.Source{{Name: "draft", Data: []byte("rules:\n" + item)}}, nil)
	return item, err == nil && len(set.Warnings()) == 0
}

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

func ruleName(g *Group) string {
	name := g.Producer
	if g.Basis == ByController {
		name, _, _ = strings.Cut(name, ".")
	} else if identity := g.producer.identity; g.Basis == ByLabel && identity.value != varies {
		name = identity.value
	}
	name = notInAName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.TrimLeft(strings.TrimRight(name[:min(len(name), 60)], "-")+"-"+string(g.State), "-")
}

func (r *Result) describe(g *Group) string {
	where := g.Namespaces[0].Namespace
	if len(g.Namespaces) > 1 {
		where += " and " + text.Count(len(g.Namespaces)-1, "other namespace")
	}
	return comment(fmt.Sprintf("%s: %s in %s, the oldest for %s.", g.Producer, text.Count(g.Pods, string(g.State)+" pod"), where, duration.Age(r.Now.Sub(g.Oldest)))) +
		comment("For example "+g.Examples[0])
}

func warningsOf(g *Group, x selection) (comments string) {
	// The group of a custom resource always has a dot.
	if g.Basis == ByController && strings.Count(g.Producer, ".") > 1 && len(rules.BuiltInOwners(g.Producer)) == 0 {
		comments += comment("podsweep does not know this controller. It may run the work again if its pod") +
			comment(`disappears. Before you delete, describe it under "owners", as docs/owners.md shows.`)
	}
	if g.Basis == ByPreset {
		comments += comment("Your rules have this preset, but leave these pods out.")
	}
	if x.overlaps {
		comments += comment("Nothing lasting tells these pods from those of another group. Narrow this before you delete.")
	}
	return comments
}

// comment keeps a text from a pod on its one line.
func comment(line string) string { return "  # " + text.Safe(text.Clip(line, 300)) + "\n" }
