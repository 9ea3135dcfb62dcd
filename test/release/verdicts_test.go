package release

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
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
	// Owners has whole objects, by the UID that their pods refer to.
	Owners map[types.UID]json.RawMessage
	Sets   []ruleSet
}

type ruleSet struct {
	Name    string
	File    string
	Presets []string
	// Verdicts has the release's verdict on each pod, for each way that it offers.
	Verdicts map[string][]string
}

var (
	now  = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	self = types.NamespacedName{Namespace: "ci", Name: "podsweep"}

	ways = map[string]func(*rules.Set, batch) []string{"Judge": judged, "Evaluator": evaluated, "Plan": planned}
)

const ignored = "ignore"

// verdict leaves out the reason, whose wording may change.
func verdict(decision, rule string, since time.Time) string {
	if since.IsZero() {
		return decision + " " + rule + " undated"
	}
	return decision + " " + rule + " " + now.Sub(since).String()
}

// A resolver answers only what it has been asked.
type resolver struct {
	set     *rules.Set
	owners  map[types.UID]json.RawMessage
	answers map[rules.Lookup]rules.Answer
}

func newResolver(set *rules.Set, b batch) resolver {
	return resolver{set, b.Owners, map[rules.Lookup]rules.Answer{}}
}

func (r resolver) Find(lookup rules.Lookup) (rules.Answer, bool) {
	found, asked := r.answers[lookup]
	return found, asked
}

func (r resolver) Resolve(_ context.Context, lookups []rules.Lookup) {
	for _, lookup := range lookups {
		r.answers[lookup] = r.answer(lookup)
	}
}

// answer reads the batch's object, or else the end of the object's name.
func (r resolver) answer(lookup rules.Lookup) rules.Answer {
	if owner, ok := r.owners[lookup.UID]; ok {
		return r.set.ReadOwner(owner)
	}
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

// judged uses package rules as a program written for the first release does.
func judged(set *rules.Set, b batch) []string {
	pods, lookups := b.Pods, newResolver(set, b)
	facts := rules.Facts{Self: self, Find: lookups.Find}
	var ranking rules.Ranking
	var verdicts []rules.Verdict
	for _, pod := range pods {
		v := set.Judge(pod, facts, now)
		for len(v.Wants) > 0 {
			known := len(lookups.answers)
			lookups.Resolve(context.Background(), v.Wants)
			if len(lookups.answers) == known {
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

func evaluated(set *rules.Set, b batch) []string {
	ctx, lines := context.Background(), make([]string, len(b.Pods))
	evaluator := set.NewEvaluator(newResolver(set, b), self, now)
	for i, pod := range b.Pods {
		if err := evaluator.Add(ctx, pod.DeepCopy(), func(v rules.Verdict) {
			if lines[i] = ignored; v.Decision != rules.Ignore {
				lines[i] = verdict(v.Decision.String(), v.Rule, v.Since)
			}
		}); err != nil {
			panic(err)
		}
	}
	if err := evaluator.Finish(ctx); err != nil {
		panic(err)
	}
	return lines
}

// planned has no cluster, so all its look-ups fail.
func planned(set *rules.Set, b batch) []string {
	pods := b.Pods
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
	forEachRelease(t, expectVerdicts)
}

func expectVerdicts(t *testing.T, r release) {
	var batches []batch
	if err := json.NewDecoder(r.unzipped("verdicts.json.gz")).Decode(&batches); err != nil || len(batches) == 0 {
		t.Fatalf("cannot read the recorded verdicts: %v", err)
	}
	applyCorrections(t, r, batches)

	const shownInFull = 3
	var changes []string
	for _, b := range batches {
		for _, s := range b.Sets {
			t.Run(s.Name, func(t *testing.T) {
				set, err := s.load()
				if err != nil {
					t.Fatalf("rules that the release accepts are refused: %v\n%s", err, s.File)
				}
				for _, way := range slices.Sorted(maps.Keys(s.Verdicts)) {
					for i, got := range ways[way](set, b) {
						want := s.Verdicts[way][i]
						if got == want {
							continue
						}
						changes = append(changes, verdictID(s, b.Pods[i], way)+": "+want+" => "+got)
						if len(changes) <= shownInFull {
							t.Errorf("%s at %s (decision, rule, age)\npinned: %s\ntoday:  %s\n\npresets: %v\n%s\n%s",
								way, now.Format(time.RFC3339), want, got, s.Presets, s.File, must(yaml.Marshal(b.Pods[i])))
						}
					}
				}
			})
		}
	}
	if len(changes) > 0 {
		t.Errorf(howToCorrect, len(changes), r.commit, r.path("corrections.txtar"), strings.Join(changes, "\n"))
	}
}
