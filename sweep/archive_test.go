package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"podsweep/internal/kube"
	"podsweep/internal/podlog"
)

// A forgetfulKubelet has no log of "lost" at first, and then gives its second answer.
type forgetfulKubelet struct {
	*fakeNodes
	secondAnswer, secondPod error
	asked                   []string
}

func (k *forgetfulKubelet) ReadPod(_ context.Context, _ kube.PodRef, _ podlog.Spool, use func(json.RawMessage) error) ([]podlog.Log, error) {
	if k.asked = append(k.asked, "pod"); len(k.asked) > 1 && k.secondPod != nil {
		return nil, k.secondPod
	}
	return []podlog.Log{{Container: "lost"}, {Container: "main"}, {Container: "unstarted", Absent: "never started"}}, use([]byte(`{"spec":{}}`))
}

func (k *forgetfulKubelet) ReadLog(_ context.Context, _ kube.PodRef, log podlog.Log, _ podlog.Spool) error {
	again := slices.Contains(k.asked, log.Container)
	switch k.asked = append(k.asked, log.Container); {
	case log.Container != "lost":
		return nil
	case again:
		return k.secondAnswer
	default:
		return podlog.ErrNoLog
	}
}

func TestALogIsGoneOnlyAtTheSecondAnswer(t *testing.T) {
	for name, test := range map[string]struct {
		kubelet      forgetfulKubelet
		want         error
		asked, files []string
	}{
		"gone":           {forgetfulKubelet{secondAnswer: podlog.ErrNoLog}, nil, []string{"lost"}, []string{"archive.json", "main.log", "pod.json"}},
		"back":           {forgetfulKubelet{}, nil, []string{"lost", "pod"}, []string{"archive.json", "lost.log", "main.log", "pod.json"}},
		"another fault":  {forgetfulKubelet{secondAnswer: io.EOF}, io.EOF, []string{"lost"}, []string{"main.log", "pod.json"}},
		"of another pod": {forgetfulKubelet{secondPod: kube.ErrChanged}, kube.ErrChanged, []string{"lost", "pod"}, []string{"main.log", "pod.json"}},
	} {
		dir := t.TempDir()
		synctest.Test(t, func(t *testing.T) {
			a, pod, start := newDiskArchiver(t.Context(), &test.kubelet, archiveOptions{dir: dir, log: slog.Default()}), &Pod{Namespace: "ci", Name: "a", UID: "1"}, time.Now()
			for range 2 {
				_, err := a.save(t.Context(), pod)
				if later, _ := errors.AsType[notYetError](err); later.at.Sub(start) != 10*time.Second {
					t.Fatalf("%s: asked to come back at %s", name, later.at)
				}
				time.Sleep(5 * time.Second)
			}
			record, err := a.save(t.Context(), pod)
			if err == nil {
				record(Deleted, nil)
			}
			files, _ := filepath.Glob(dir + "/ci/a-1/*")
			for i := range files {
				files[i] = filepath.Base(files[i])
			}
			asked := append([]string{"pod", "lost", "main"}, test.asked...)
			if !errors.Is(err, test.want) || !slices.Equal(test.kubelet.asked, asked) || !slices.Equal(files, test.files) || len(a.waiting) > 0 {
				t.Errorf("%s: %v, after asking for %v; the entry has %v", name, err, test.kubelet.asked, files)
			}
		})
	}
}
