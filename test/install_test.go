//go:build packaging

package test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
)

// buildingWorld is not parallel, since a compiler takes every core.
func buildingWorld(t *testing.T) *world {
	w := bareWorld(t, shared)
	w.allow("list pods", "delete pods")
	w.seed(awxLeak("leak"))
	return w
}

func TestTheBinaryOfAnArchiveSweeps(t *testing.T) {
	w := buildingWorld(t)
	w.build(repository, "make", "dist", "DIST="+w.dir, "VERSION=v9.9.9", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	archive := fmt.Sprintf("podsweep_v9.9.9_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	if got, want := string(must(os.ReadFile(w.path("checksums.txt")))), fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(w.path(archive)))), archive); got != want {
		t.Errorf("checksums: %q, want %q", got, want)
	}
	w.build(w.dir, "tar", "-xzf", archive)
	w.command(w.path("podsweep"), "--version").exits(0).says("v9.9.9")
	w.command(w.path("podsweep"), "run", "-f", "rules.example.yaml", "-o", "json").exits(0).reports(outcomes{"leak": "deleted"})
}

func TestTheBinaryFromGoInstallSweeps(t *testing.T) {
	w := buildingWorld(t)
	w.build(repository, "env", "GOBIN="+w.dir, "go", "install", ".")
	w.env = []string{"PODSWEEP_RULES="}
	w.command(w.path("podsweep"), "run", "--presets", "awx", "-o", "json").exits(0).reports(outcomes{"leak": "deleted"})
}

func TestTheDemoLeavesTheUsersKubeconfigAlone(t *testing.T) {
	w := buildingWorld(t)
	output := w.build(repository, "env", "KUBECONFIG="+w.path("kubeconfig"), "USE_EXISTING_CLUSTER=true", "make", "demo")
	for _, want := range []string{"8 dead, in 3 groups", "name: export-finished", "3 would-delete", "Remove 3 pods? [y/N] yes", "3 deleted"} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	w.expectRequests("", 0)
}
