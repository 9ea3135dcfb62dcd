package archive

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestTheLimitsDropAJobsEntryAndNoFileOfAnother(t *testing.T) {
	for _, limits := range []Limits{{MaxAge: MinAge}, {MaxSize: 1}} {
		dir := t.TempDir()
		for name, open := range map[string]func(*Archive, string, string, string) (*Entry, error){
			"pod": (*Archive).Open, "whole": (*Archive).OpenJob, "incomplete": (*Archive).OpenJob, "added-to": (*Archive).OpenJob,
		} {
			entry, err := open(New(dir), "ci", name, someUID)
			if err != nil {
				t.Fatal(err)
			}
			manifest := draft(t, entry)
			err = errors.Join(manifest.WriteManifest([]byte(`{"metadata": {"namespace": "ci", "name": "`+name+`", "uid": "`+someUID+`"}}`)), entry.KeepManifest(manifest))
			if name != "incomplete" {
				err = errors.Join(err, entry.Commit("rule", "reason"))
			}
			if entry.Close(); err != nil {
				t.Fatal(err)
			}
		}
		added := []string{"job_added-to-" + someUID + "/main.log", "job_added-to-" + someUID + "/pod.json", "pod-" + someUID + "/job.json"}
		for i := range added {
			added[i] = filepath.Join(dir, "ci", added[i])
			if err := os.WriteFile(added[i], []byte("{}"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		limits.Covers, limits.Now = anyName, time.Now().Add(2*MinAge)
		New(dir).Retain(t.Context(), limits, slog.New(slog.DiscardHandler))
		if left, _ := filepath.Glob(dir + "/ci/*/*"); !slices.Equal(left, added) {
			t.Errorf("%+v leaves %v", limits, left)
		}
	}
}
