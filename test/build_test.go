package test

import (
	"os/exec"
	"strings"
	"testing"
)

// build runs a tool in a directory, with the user's own environment for Go.
func (w *world) build(dir string, args ...string) string {
	w.Helper()
	command := exec.CommandContext(w.Context(), args[0], args[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		w.Fatalf("%v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestNothingOfTheHarnessIsLinkedIn(t *testing.T) {
	t.Parallel()
	linked := (&world{T: t}).build(repository, "go", "list", "-deps", ".")
	for _, part := range []string{"podsweep/internal/testkit", "controller-runtime", "go.etcd.io", "client-go/kubernetes\n", "\ntesting\n"} {
		if strings.Contains(linked, part) {
			t.Errorf("the binary depends on %q", part)
		}
	}
}
