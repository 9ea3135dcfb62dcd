// Package release checks that what each release offers still works. Additions
// pass; a removal or a change fails.
//
// The files in testdata/COMMIT were recorded from that release. Never edit or
// record them again to make a test pass. The exception is corrections.txtar,
// which lists the verdicts that the release got wrong. The files beside those
// directories are the input that the recordings were made with.
//
// The tests use only the built binary, the chart and the exported API, so that
// they do not follow the code that they check.
package release

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"podsweep/internal/testkit/testtool"
)

// A release is named by its commit. chart is a copy of its chart.
type release struct{ commit, chart string }

var releases = []release{
	{"6e35f2e", "../testdata/released-chart/"},
	{"5faf037", "../testdata/released-chart-5faf037/"},
}

var (
	buildDir string
	binary   = sync.OnceValues(func() (string, error) { return testtool.Build("podsweep", buildDir) })
)

func TestMain(m *testing.M) {
	buildDir = must(os.MkdirTemp("", "podsweep-release-"))
	defer os.RemoveAll(buildDir)
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	for _, r := range releases {
		t.Run(r.commit, func(t *testing.T) { test(t, r) })
	}
}

func (r release) path(name string) string { return filepath.Join("testdata", r.commit, name) }

func (r release) read(name string) []byte { return must(os.ReadFile(r.path(name))) }

func (r release) unzipped(name string) io.Reader {
	return must(gzip.NewReader(bytes.NewReader(r.read(name))))
}

// run runs the binary in testdata, and checks its exit status. As in a shell,
// the words before the command that start with PODSWEEP_ are variables.
func run(t *testing.T, status int, words ...string) (stdout, stderr string) {
	t.Helper()
	first := slices.IndexFunc(words, func(word string) bool { return !strings.HasPrefix(word, "PODSWEEP_") })
	command := exec.CommandContext(t.Context(), must(binary()), words[first:]...)
	var out, log strings.Builder
	command.Dir, command.Stdout, command.Stderr = "testdata", &out, &log
	command.Env = testtool.CleanEnvironment(buildDir, words[:first]...)
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		t.Errorf("%q: the release exits with %d, but got %v\n%s%s", words, status, cmp.Or(err, errors.New("0")), &out, &log)
	}
	return out.String(), log.String()
}

// expectAll fails for each line that a release has in this file, and today's
// lines lack.
func expectAll(t *testing.T, file string, today []string) {
	t.Helper()
	for _, r := range releases {
		for released := range strings.SplitSeq(strings.TrimSpace(string(r.read(file))), "\n") {
			if !slices.Contains(today, released) {
				t.Errorf("%s has %q, and this build does not", r.path(file), released)
			}
		}
	}
}
