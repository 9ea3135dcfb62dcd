package survey

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/testkit/testpod"
	"podsweep/rules"
	"podsweep/sweep"
)

const (
	minute = time.Minute
	hour   = time.Hour
	day    = testpod.Day
)

// failer is what testing and rapid have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func sourceOf(pods []testpod.Pod) sweep.Source {
	return sweep.Offline(func(yield func(*corev1.Pod, error) bool) {
		for _, pod := range pods {
			if !yield(pod.Pod, nil) {
				return
			}
		}
	})
}

var everything = sweep.Options{AllNamespaces: true, MaxDeletes: sweep.Unlimited, At: testpod.Now}

func surveyOf(t failer, set *rules.Set, pods ...testpod.Pod) *Result {
	t.Helper()
	result := Run(context.Background(), sourceOf(pods), set, everything)
	if result.Err != nil {
		t.Fatalf("%v", result.Err)
	}
	return result
}

// load also refuses warnings, as check --strict does.
func load(t failer, files ...string) *rules.Set {
	t.Helper()
	var sources []rules.Source
	for i, file := range files {
		sources = append(sources, rules.Source{Name: fmt.Sprint("file-", i), Data: []byte(file)})
	}
	set, err := rules.Load(sources, nil)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, strings.Join(files, "---\n"))
	}
	if warnings := set.Warnings(); warnings != nil {
		t.Fatalf("%q\nin:\n%s", warnings, strings.Join(files, "---\n"))
	}
	return set
}

// summary gives each group as "producer state pods".
func summary(r *Result) string {
	var lines []string
	for _, g := range r.Groups {
		lines = append(lines, fmt.Sprint(g.Producer, " ", g.State, " ", g.Pods))
	}
	return strings.Join(lines, "\n")
}
