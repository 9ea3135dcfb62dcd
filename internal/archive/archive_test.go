package archive

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func open(t *testing.T, dir, name string) *Entry {
	t.Helper()
	entry, err := New(dir).Open("ci", name, "1234")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(entry.Close)
	return entry
}

func TestNoNameLeavesTheDirectory(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "archive")
	entry := open(t, dir, "pod")
	for _, name := range []string{"..", "../x", "/etc/x", "a/../../../x", `a\b`, ".", "", "a\x00", "a\n"} {
		for _, names := range [][3]string{{name, "pod", "1"}, {"ci", name, "1"}, {"ci", "pod", name}} {
			if _, err := New(dir).Open(names[0], names[1], names[2]); !errors.Is(err, ErrWrite) {
				t.Errorf("%q: got %v", names, err)
			}
		}
		if err := entry.WriteLog(Log{Container: name}, strings.NewReader("x")); !errors.Is(err, ErrWrite) {
			t.Errorf("container %q: got %v", name, err)
		}
	}
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("beside the archive: %v", entries)
	}
}

func TestTheLongestNameFits(t *testing.T) {
	entry := open(t, t.TempDir(), strings.Repeat("a", 253))
	if err := entry.Commit("rule", "reason"); err != nil || !strings.HasSuffix(entry.path, "a-1234") {
		t.Errorf("%s: %v", entry.path, err)
	}
}

func TestALaterAttemptCannotSpoilAGoodLog(t *testing.T) {
	dir, log := t.TempDir(), Log{Container: "main"}
	good := "unable to retrieve container logs, said the program\nand went on\n"
	if err := open(t, dir, "pod").WriteLog(log, strings.NewReader(good)); err != nil {
		t.Fatal(err)
	}
	later := open(t, dir, "pod")
	broken := io.MultiReader(strings.NewReader(strings.Repeat("x", 9000)), iotest.ErrReader(io.ErrUnexpectedEOF))
	if err := later.WriteLog(log, broken); err == nil || errors.Is(err, ErrWrite) {
		t.Errorf("a broken stream gave %v", err)
	}
	if err := later.WriteLog(log, strings.NewReader("unable to retrieve container logs for containerd://1")); err != nil {
		t.Error(err)
	}
	entries, _ := os.ReadDir(filepath.Join(dir, later.path))
	if saved, _ := os.ReadFile(filepath.Join(dir, later.path, "main.log")); string(saved) != good || len(entries) != 1 {
		t.Errorf("the log is %q, among %v", saved, entries)
	}
}
