package release

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"podsweep/rules"
	"podsweep/sweep"
)

// A batch is generated pods, and the rule sets that the release judged them by.
type batch struct {
	Pods []*corev1.Pod
	Sets []ruleSet
}

type ruleSet struct {
	Name    string
	File    string
	Presets []string
	// Verdicts has the release's verdict on each pod, for each of the ways.
	Verdicts map[string][]string
}

var (
	now  = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	self = types.NamespacedName{Namespace: "ci", Name: "podsweep"}

	ways = []struct {
		name     string
		verdicts func(*rules.Set, []*corev1.Pod) []string
	}{{"Judge", judged}, {"Plan", planned}}
)

const ignored = "ignore"

// verdict leaves out the reason, whose wording may change.
func verdict(decision, rule string, since time.Time) string {
	if since.IsZero() {
		return decision + " " + rule + " undated"
	}
	return decision + " " + rule + " " + now.Sub(since).String()
}

// answer reads the result of a look-up from the end of the object's name.
func answer(lookup rules.Lookup) rules.Answer {
	switch lookup.Name[strings.LastIndex(lookup.Name, "-")+1:] {
	case "present":
		return rules.Answer{Present: true}
	case "gone":
		return rules.Answer{Gone: true}
	case "notready":
		return rules.Answer{Present: true, NotReady: true, NotReadySince: now.Add(-3 * time.Hour)}
	case "undated":
		return rules.Answer{Present: true, NotReady: true}
	default:
		return rules.Answer{Problem: "forbidden"}
	}
}

// judged uses package rules as a program written for the release does.
func judged(set *rules.Set, pods []*corev1.Pod) []string {
	answers := map[rules.Lookup]rules.Answer{}
	facts := rules.Facts{Self: self, Find: func(lookup rules.Lookup) (rules.Answer, bool) {
		found, asked := answers[lookup]
		return found, asked
	}}
	var ranking rules.Ranking
	var verdicts []rules.Verdict
	for _, pod := range pods {
		v := set.Judge(pod, facts, now)
		for len(v.Wants) > 0 {
			known := len(answers)
			for _, lookup := range v.Wants {
				answers[lookup] = answer(lookup)
			}
			if len(answers) == known {
				panic(fmt.Sprintf("Judge wants look-ups for %s that it has the answers to: %v", pod.Name, v.Wants))
			}
			v = set.Judge(pod, facts, now)
		}
		ranking.Add(pod, v)
		verdicts = append(verdicts, v)
	}
	kept := ranking.Kept()
	var lines []string
	for i, v := range verdicts {
		switch retention := kept[types.NamespacedName{Namespace: pods[i].Namespace, Name: pods[i].Name}]; {
		case v.Decision == rules.Ignore:
			lines = append(lines, ignored)
		case retention != nil:
			lines = append(lines, verdict(rules.Keep.String(), retention.Rule, v.Since))
		default:
			lines = append(lines, verdict(v.Decision.String(), v.Rule, v.Since))
		}
	}
	return lines
}

// planned has no cluster, so all its look-ups fail.
func planned(set *rules.Set, pods []*corev1.Pod) []string {
	source := sweep.Offline(func(yield func(*corev1.Pod, error) bool) {
		for _, pod := range pods {
			if !yield(pod.DeepCopy(), nil) {
				return
			}
		}
	})
	opts := sweep.Options{AllNamespaces: true, MaxDeletes: sweep.Unlimited, At: now, Self: self, Log: slog.New(slog.DiscardHandler)}
	result := sweep.Plan(context.Background(), source, set, opts)
	byName := map[string]string{}
	for _, pod := range must(result.Pods, result.Err) {
		byName[pod.Name] = verdict(string(pod.Outcome), pod.Rule, pod.Since)
	}
	var lines []string
	for _, pod := range pods {
		lines = append(lines, cmp.Or(byName[pod.Name], ignored))
	}
	return lines
}

func (s ruleSet) load() (*rules.Set, error) {
	if s.File == "" {
		return rules.Load(nil, s.Presets)
	}
	return rules.Load([]rules.Source{{Name: s.Name, Data: []byte(s.File)}}, s.Presets)
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	var batches []batch
	if err := json.NewDecoder(unzipped("verdicts.json.gz")).Decode(&batches); err != nil || len(batches) == 0 {
		t.Fatalf("cannot read the recorded verdicts: %v", err)
	}
	applyCorrections(t, batches)

	const shownInFull = 3
	var changes []string
	for _, b := range batches {
		for _, s := range b.Sets {
			t.Run(s.Name, func(t *testing.T) {
				set, err := s.load()
				if err != nil {
					t.Fatalf("rules that the release accepts are refused: %v\n%s", err, s.File)
				}
				for _, way := range ways {
					for i, got := range way.verdicts(set, b.Pods) {
						want := s.Verdicts[way.name][i]
						if got == want {
							continue
						}
						changes = append(changes, verdictID(s, b.Pods[i], way.name)+": "+want+" => "+got)
						if len(changes) <= shownInFull {
							t.Errorf("%s at %s (decision, rule, age)\npinned: %s\ntoday:  %s\n\npresets: %v\n%s\n%s",
								way.name, now.Format(time.RFC3339), want, got, s.Presets, s.File, must(yaml.Marshal(b.Pods[i])))
						}
					}
				}
			})
		}
	}
	if len(changes) > 0 {
		t.Errorf(howToCorrect, len(changes), strings.Join(changes, "\n"))
	}
}
