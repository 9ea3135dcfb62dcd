package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"podsweep/internal/archive"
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
	return []podlog.Log{{Container: "lost"}, {Container: "main"}, {Container: "unstarted", Absent: "never started"}}, use([]byte(`{"spec":{"containers":[{"name":"lost"},{"name":"main"}]}}`))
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

func TestAnEntryThatWasDroppedDuringTheWaitIsWrittenAgain(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		a, pod := newDiskArchiver(t.Context(), &forgetfulKubelet{}, archiveOptions{dir: dir, log: slog.Default()}), &Pod{Namespace: "ci", Name: "a", UID: "1"}
		if _, err := a.save(t.Context(), pod); !errors.As(err, new(notYetError)) {
			t.Fatal(err)
		}
		if err := os.Remove(dir + "/ci/a-1/main.log"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(secondAnswerDelay)
		record, err := a.save(t.Context(), pod)
		if err != nil {
			t.Fatal(err)
		}
		record(Deleted, nil)
		if _, err := os.Stat(dir + "/ci/a-1/main.log"); err != nil {
			t.Error(err)
		}
	})
}

func TestOnlyARefusalLetsAYoungEntryGo(t *testing.T) {
	denied, unclear := errors.New("denied"), kube.Effect{Uncertain: true}
	for _, test := range []struct {
		effect  kube.Effect
		err     error
		dropped bool
	}{
		{kube.Effect{}, kube.ErrBudget, true}, {kube.Effect{}, kube.ErrNotNow, true}, {kube.Effect{}, denied, true},
		{unclear, kube.ErrBudget, false}, {unclear, denied, false}, {kube.Effect{Accepted: true}, denied, false},
		{kube.Effect{}, kube.ErrGone, false}, {kube.Effect{}, kube.ErrChanged, false}, {kube.Effect{Accepted: true}, nil, false},
	} {
		opts := archiveOptions{dir: t.TempDir(), log: slog.New(slog.DiscardHandler)}
		a := newDiskArchiver(t.Context(), &forgetfulKubelet{asked: []string{"lost"}}, opts)
		record, err := a.save(t.Context(), &Pod{Namespace: "ci", Name: "a", UID: "1"})
		if err != nil {
			t.Fatal(err)
		}
		record(outcomeOf(test.effect, test.err))
		opts.limits = archive.Limits{MaxSize: 1, Covers: func(string) bool { return true }}
		newDiskArchiver(t.Context(), &forgetfulKubelet{}, opts)
		if _, err := os.Stat(opts.dir + "/ci/a-1"); (err != nil) != test.dropped {
			t.Errorf("%+v: %v", test, err)
		}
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
