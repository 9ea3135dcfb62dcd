// Package testtool finds the programs that the tests need, and installs those
// that are missing into the user's cache directory.
package testtool

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// KubernetesVersion is the version of the control plane under test.
func KubernetesVersion() string { return cmp.Or(os.Getenv("KUBERNETES_VERSION"), "1.34.3") }

// A source says where a program can be had. The first that works is used.
type source struct {
	// dir is the directory in the cache that holds its bin.
	dir    string
	conda  []string
	debian string
	module string
}

func sourceOf(name string) source {
	switch version := KubernetesVersion(); name {
	case "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubectl", "etcd":
		return source{dir: "kubernetes-" + version, conda: []string{"kubernetes-server=" + version, "kubernetes-client=" + version, "etcd"}}
	case "kustomize":
		return source{dir: "kustomize-5.8.1", conda: []string{"kustomize=5.8.1"}, module: "sigs.k8s.io/kustomize/kustomize/v5@v5.8.1"}
	case "helm":
		return source{dir: "helm-4.2", conda: []string{"kubernetes-helm=4.2.0"}, module: "helm.sh/helm/v4/cmd/helm@v4.2.4"}
	case "golangci-lint":
		return source{dir: "golangci-lint-2.12.2", conda: []string{"golangci-lint=2.12.2"}, module: "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2"}
	case "actionlint":
		return source{dir: "actionlint-1.7.12", conda: []string{"actionlint=1.7.12"}, module: "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12"}
	case "goreleaser":
		return source{dir: "goreleaser-2.11.2", conda: []string{"goreleaser=2.11.2"}, module: "github.com/goreleaser/goreleaser/v2@v2.11.2"}
	case "syft":
		return source{dir: "syft-1.44.0", conda: []string{"syft=1.44.0"}, module: "github.com/anchore/syft/cmd/syft@v1.44.0"}
	case "shellcheck":
		return source{dir: "shellcheck-0.11.0", conda: []string{"shellcheck=0.11.0"}, debian: "shellcheck"}
	case "pushgateway":
		return source{dir: "pushgateway-1.11.5", module: "github.com/prometheus/pushgateway@v1.11.5"}
	case "prometheus", "promtool":
		// conda-forge's package has no promtool.
		return source{dir: "prometheus", debian: "prometheus"}
	default:
		return source{dir: name}
	}
}

// CacheDir is where programs are installed.
func CacheDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	return filepath.Join(cache, "podsweep-test")
}

var installing sync.Mutex

// Find returns the path of a program: from KUBEBUILDER_ASSETS, from the cache,
// newly installed, or last from PATH, where its version is anyone's guess.
func Find(name string) (string, error) {
	path, err := FindPinned(name)
	if err == nil {
		return path, nil
	}
	if path, pathErr := exec.LookPath(name); pathErr == nil {
		return path, nil
	}
	return "", fmt.Errorf("%s is needed; install it on PATH or in KUBEBUILDER_ASSETS: %w", name, err)
}

// FindPinned is Find without PATH.
func FindPinned(name string) (string, error) {
	installing.Lock()
	defer installing.Unlock()
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" && exists(filepath.Join(assets, name)) {
		return filepath.Abs(filepath.Join(assets, name))
	}
	from := sourceOf(name)
	dir := filepath.Join(CacheDir(), from.dir)
	path := filepath.Join(dir, "bin", name)
	if exists(path) {
		return path, nil
	}
	var errs []error
	for _, script := range from.installers() {
		err := install(dir, script)
		if exists(path) {
			return path, nil
		}
		errs = append(errs, err)
	}
	return "", cmp.Or(errors.Join(errs...), errors.New("there is no way to install it here"))
}

// installers returns shell scripts that each leave a directory out/bin.
func (s source) installers() []string {
	var scripts []string
	if s.conda != nil {
		scripts = append(scripts, `micromamba create -y -q -p "$PWD/out" -c conda-forge `+strings.Join(s.conda, " "))
	}
	if s.debian != "" {
		scripts = append(scripts, "apt-get download "+s.debian+" && dpkg -x ./*.deb . && mv usr out")
	}
	if s.module != "" {
		scripts = append(scripts, `GOBIN="$PWD/out/bin" go install `+s.module)
	}
	return scripts
}

// install moves the result into place at once, so that a second process never
// sees half of it.
func install(dir, script string) error {
	if err := os.MkdirAll(CacheDir(), 0o750); err != nil {
		return err
	}
	work, err := os.MkdirTemp(CacheDir(), "installing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	fmt.Fprintln(os.Stderr, "Installing", filepath.Base(dir), "into", CacheDir())
	command := exec.Command("/bin/sh", "-c", script)
	command.Dir = work
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", script, err, strings.TrimSpace(string(output)))
	}
	return os.Rename(filepath.Join(work, "out"), dir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Build compiles a package of this module into dir, and returns the binary.
func Build(pkg, dir string, flags ...string) (string, error) {
	binary := filepath.Join(dir, filepath.Base(pkg))
	command := exec.Command("go", append(append([]string{"build", "-o", binary}, flags...), pkg)...)
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", pkg, err, output)
	}
	return binary, nil
}

// CleanEnvironment returns variables under which a program sees nothing of the
// user's: no kubeconfig, setting or proxy.
func CleanEnvironment(home string, more ...string) []string {
	return append([]string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}, more...)
}
