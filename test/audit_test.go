package test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/testkit/testcluster"
	. "podsweep/internal/testkit/testpod"
)

// startKubelet returns a node whose logs depend on the container's name.
func (w *world) startKubelet() string {
	return w.kubeletServing(func(out http.ResponseWriter, r testcluster.LogRequest) {
		switch r.Container {
		case "broken":
			http.Error(out, "runtime is down", http.StatusInternalServerError)
		case "large":
			sendLog(out, r, strings.Repeat(strings.Repeat("x", 4095)+"\n", 1<<10))
		default:
			sendLog(out, r, fmt.Sprintf("log of %s%s\n", r.Container, r.URL.Query().Get("previous")))
		}
	})
}

func (w *world) kubeletServing(serve func(http.ResponseWriter, testcluster.LogRequest)) string {
	kubelet := testcluster.StartKubelet(serve)
	w.Cleanup(kubelet.Close)
	return w.createNode("kubelet", corev1.ConditionTrue, kubelet.Advertise)
}

func sendLog(out http.ResponseWriter, r testcluster.LogRequest, output string) {
	_, _ = out.Write(testcluster.LogReply(output, r.URL.Query()))
}

// archived returns the files of a pod's entry, and checks their modes.
func (w *world) archived(pod Pod) map[string]string {
	files := map[string]string{}
	entry := filepath.Join(w.path("archive"), pod.Namespace, pod.Name+"-"+string(pod.UID))
	for _, file := range must(os.ReadDir(entry)) {
		if mode := must(file.Info()).Mode(); mode != 0o600 {
			w.Errorf("%s has mode %s", file.Name(), mode)
		}
		files[file.Name()] = string(must(os.ReadFile(filepath.Join(entry, file.Name()))))
	}
	return files
}

func archivingWorld(t *testing.T) (w *world, node string) {
	w = newWorld(t)
	w.allow("get pods/log")
	w.env = []string{"PODSWEEP_ARCHIVE_DIR=archive"}
	return w, w.startKubelet()
}

func TestArchive(t *testing.T) {
	w, node := archivingWorld(t)
	ended := Exited(0, day)
	whole := Failed("whole", day).OnNode(node).Restarts(1).Init("setup", ended).Container("large", ended)
	w.seed(whole, Succeeded("broken", day).OnNode(node).Container("broken", ended))
	w.sweep(0, "--dry-run")
	if _, err := os.Stat(w.path("archive")); err == nil {
		t.Error("a dry run made an archive")
	}

	w.sweep(1).reports(outcomes{"whole": "deleted", "broken": "failed"}).says("cannot archive it")
	w.expectLeft("broken")
	files := w.archived(whole)
	var record struct {
		Version     int
		Rule        string
		MissingLogs map[string]string
	}
	w.check(json.Unmarshal([]byte(files["archive.json"]), &record))
	if record.Version != 1 || record.Rule != "finished" || len(record.MissingLogs) != 0 || len(files["large.log"]) != 4<<20 {
		t.Errorf("got %+v, and %d bytes of the large log", record, len(files["large.log"]))
	}
	w.command(binary, "plan", "--from", "-", "-o", "json").reading(files["pod.json"]).exits(0).reports(outcomes{"whole": "would-delete"})
	for _, checked := range []string{"archive.json", "pod.json", "large.log"} {
		delete(files, checked)
	}
	if diff := cmp.Diff(map[string]string{"main.log": "log of main\n", "main.previous.log": "log of maintrue\n", "setup.log": "log of setup\n"}, files); diff != "" {
		t.Error(diff)
	}
}

func TestTheArchiveIsWholeBeforeTheRemovalIsSent(t *testing.T) {
	w, node := archivingWorld(t)
	pod := Succeeded("x", day).OnNode(node)
	w.seed(pod)
	w.beforeRemoving(func() {
		if files := w.archived(pod); len(files) != 3 {
			t.Errorf("the archive holds %v", files)
		}
	})
	w.sweep(0).reports(outcomes{"x": "deleted"})
}

func TestAnArchiveThatCannotBeWrittenRemovesNothing(t *testing.T) {
	w, node := archivingWorld(t)
	w.seed(Succeeded("x", day).OnNode(node).Container("large", Exited(0, day)))
	w.write("a-file", "")
	w.sweep(1, "--archive-dir", "a-file/archive").reports(outcomes{"x": "failed"})

	// To the writer, a limit on file size is a disk that fills up in mid-log.
	w.command("/bin/sh", "-c", `trap '' XFSZ; ulimit -f 100; exec "$0" run -o json`, binary).exits(1).
		reports(outcomes{"x": "failed"}).says("file too large")
	w.check(filepath.WalkDir(w.path("archive"), func(_ string, file fs.DirEntry, err error) error {
		if name := file.Name(); name == "archive.json" || name == "large.log" || strings.HasPrefix(name, ".partial") {
			t.Errorf("%s is in an entry that is not whole", name)
		}
		return err
	}))

	w.check(os.RemoveAll(w.path("archive/" + w.namespace)))
	w.check(os.Symlink(t.TempDir(), w.path("archive/"+w.namespace)))
	w.sweep(1).reports(outcomes{"x": "failed"}).says("escapes")
	w.check(os.Remove(w.path("archive/" + w.namespace)))
	w.write("archive/other/notes.txt", "")
	w.check(os.Symlink("other", w.path("archive/"+w.namespace)))
	w.sweep(1).reports(outcomes{"x": "failed"}).says("it is a link")
	w.expectRemovals(0)
}

func TestEventsSayWhoDeletedThePod(t *testing.T) {
	w := newWorld(t)
	w.seed(leaks(40)...)
	w.sweep(0, "--events", "--max-deletes", "20", "--concurrency", "1").counts(counts{"deleted": 20, "deferred": 20}).says("create on events")
	w.expectRequests("/events", 5)
	w.allow("create events")
	w.sweep(0, "--events", "--dry-run")
	w.sweep(0, "--events", "--max-deletes", "2")
	events := w.kubectl("", "get", "events", "--no-headers")
	if strings.Count(events, "\n") != 2 || !strings.Contains(events, "pod/leak-020") || !strings.Contains(events, "podsweep removed the pod by rule finished: Succeeded, age") {
		t.Errorf("kubectl get events shows:\n%s", events)
	}
}
