package rules

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/duration"
	"podsweep/internal/text"
)

// The guards in this file read podsweep's own marks, as labels and as annotations.

const keepMark = "podsweep/keep"

func markedKeep(in input) finding { return longestKeep(&in.pod.ObjectMeta, in.now) }

func longestKeep(object *metav1.ObjectMeta, now time.Time) (longest finding) {
	for _, marks := range []map[string]string{object.Labels, object.Annotations} {
		mark, marked := marks[keepMark]
		if !marked || mark == "false" {
			continue
		}
		day, err := time.Parse(time.DateOnly, mark)
		if err != nil {
			return holdsBecause(keptForGood{text.Clip(mark, 80)})
		}
		if end := day.AddDate(0, 0, 1); now.Before(end) && end.After(longest.turnsAt) {
			longest = finding{truth: yes, found: keptUntil{mark}, turnsAt: end}
		}
	}
	return longest
}

func unreadableTTL(in input) finding {
	if _, err := longestTTL(&in.pod.ObjectMeta); err != nil {
		return holdsBecause(ttlUnreadable{err})
	}
	return finding{}
}

func longestTTL(object *metav1.ObjectMeta) (longest time.Duration, err error) {
	for _, marks := range []map[string]string{object.Annotations, object.Labels} {
		if mark, marked := marks[ttlAnnotation]; marked {
			ttl, err := duration.Parse(mark)
			if err != nil {
				return 0, err
			}
			longest = max(longest, ttl)
		}
	}
	return longest, nil
}

// ttlLabel returns the time to live that is given as a label, or zero.
func (e *evaluation) ttlLabel() (time.Duration, error) {
	if ttl, ok := e.pod.Labels[ttlAnnotation]; ok {
		return duration.Parse(ttl)
	}
	return 0, nil
}

type markMisspelled struct{ key, meant string }

func (d markMisspelled) String() string {
	return text.Quote(d.key) + " looks like a misspelled " + d.meant + "; correct or remove it"
}

func misspelledMark(in input) finding { return misspelledMarkOn(&in.pod.ObjectMeta) }

func misspelledMarkOn(object *metav1.ObjectMeta) finding {
	var first markMisspelled
	for _, marks := range []map[string]string{object.Labels, object.Annotations} {
		for key := range marks {
			// The first by name, so that the reason is the same in every run.
			if meant := markMeantBy(key); meant != "" && (first.key == "" || key < first.key) {
				first = markMisspelled{key, meant}
			}
		}
	}
	if first.key == "" {
		return finding{}
	}
	return holdsBecause(first)
}

// toolAsOneWord also parts the tool's name from a word that is joined to it.
var toolAsOneWord = strings.NewReplacer("podsweep", "/podsweep/", "pod-sweep", "/podsweep/", "pod_sweep", "/podsweep/", "pod.sweep", "/podsweep/")

// wordsForKeep are what people and other cleaners call it.
var wordsForKeep = []string{"skip", "ignore", "exclude", "protect", "protected", "retain", "until"}

// markMeantBy returns the mark that key is a near miss of, or "". Such a key
// has a word like podsweep, and a word like keep or ttl.
func markMeantBy(key string) string {
	lower := strings.ToLower(key)
	// One typo leaves one end of "podsweep" whole. This spares most keys the rest.
	if key == keepMark || key == ttlAnnotation || !strings.Contains(lower, "pod") && !strings.Contains(lower, "eep") {
		return ""
	}
	words := strings.FieldsFunc(toolAsOneWord.Replace(lower), func(r rune) bool { return r < 'a' || r > 'z' })
	has := func(want string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, want) || text.WithinOneTypo(word, want) })
	}
	switch {
	case !has("podsweep"):
	case has("keep") || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wordsForKeep, word) }):
		return keepMark
	case has("ttl"):
		return ttlAnnotation
	}
	return ""
}
