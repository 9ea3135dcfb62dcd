//go:build packaging

package test

import (
	"debug/elf"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// TestImage builds the Dockerfile with buildah. So that it needs no registry,
// its builder is an empty image with this machine's Go and shell mounted.
func TestImage(t *testing.T) {
	w := buildingWorld(t)
	buildah := []string{"env", "BUILDAH_ISOLATION=chroot", "buildah", "--storage-driver", "vfs", "--root", w.path("storage"), "--runroot", w.path("run")}
	do := func(args ...string) string { return w.build(repository, slices.Concat(buildah, args)...) }
	goEnv := func(name string) string { return w.build(repository, "go", "env", name) }

	builder := do("from", "scratch")
	do("copy", builder, "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/certs/")
	do("config", "--env", "PATH=/goroot/bin", "--env", "GOMODCACHE=/modules", "--env", "GOCACHE=/cache", "--env", "GOTMPDIR=/cache", "--env", "GOPROXY=off", builder)
	do("commit", "--quiet", builder, "builder")
	build := []string{"build", "--pull-never", "--build-arg", "GO_IMAGE=localhost/builder", "--build-arg", "VERSION=v9.9.9",
		"-v", goEnv("GOROOT") + ":/goroot:ro", "-v", goEnv("GOMODCACHE") + ":/modules:ro", "-v", goEnv("GOCACHE") + ":/cache"}
	// Debian's buildah is too old to set this by itself.
	build = append(build, "--build-arg", "BUILDPLATFORM=linux/"+runtime.GOARCH)
	for _, dir := range []string{"/bin", "/lib", "/lib64"} {
		if _, err := os.Stat(dir); err == nil {
			build = append(build, "-v", dir+":"+dir+":ro")
		}
	}

	containers := map[string]string{}
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		do(slices.Concat(build, []string{"--platform", "linux/" + arch, "-t", arch, "."})...)
		containers[arch] = do("from", "--pull-never", "--platform", "linux/"+arch, "localhost/"+arch)
		program := must(elf.Open(do("mount", containers[arch]) + "/podsweep"))
		if libraries, _ := program.ImportedLibraries(); program.Machine != machine || len(libraries) > 0 {
			t.Errorf("%s: built for %s, and needs %v", arch, program.Machine, libraries)
		}
		w.check(program.Close())
	}

	config := do("inspect", "--type", "image", "--format", "{{with .OCIv1.Config}}{{.User}} {{.Entrypoint}} {{.Cmd}}{{end}}", runtime.GOARCH)
	if config != "65532:65532 [/podsweep] [run]" {
		t.Errorf("the image runs as %s", config)
	}
	// The image has no zone files.
	w.write("rules.yaml", `rules: [{name: zoned, olderThan: 1m, when: 'timestamp("2026-07-01T12:00:00Z").getHours("Europe/Berlin") == 14'}]`)
	w.build(w.dir, "chmod", "a+r", "kubeconfig", "rules.yaml")
	output := do("run", "-v", w.path("kubeconfig")+":/kubeconfig:ro", "-v", w.path("rules.yaml")+":/etc/podsweep/rules.yaml:ro",
		"--env", "KUBECONFIG=/kubeconfig", containers[runtime.GOARCH], "/podsweep", "run")
	if !strings.Contains(output, `"deleted":1`) {
		t.Errorf("with a kubeconfig: %s", output)
	}

	// As in a pod: no kubeconfig, but a ServiceAccount's files and two variables.
	w.seed(awxLeak("second"))
	w.write("account/token", w.kubectl("", "create", "token", "sweeper"))
	w.write("account/ca.crt", string(w.cluster.Config.CAData))
	w.write("account/namespace", w.namespace)
	w.build(w.dir, "chmod", "-R", "a+rX", "account")
	host, port, _ := strings.Cut(strings.Trim(strings.TrimPrefix(w.cluster.Config.Host, "https://"), "/"), ":")
	do("run", "-v", w.path("account")+":/var/run/secrets/kubernetes.io/serviceaccount:ro", "--env", "PODSWEEP_PRESETS=awx",
		"--env", "KUBERNETES_SERVICE_HOST="+host, "--env", "KUBERNETES_SERVICE_PORT="+port, do("from", "--pull-never", "localhost/"+runtime.GOARCH), "/podsweep", "run")
	w.expectLeft()
}
