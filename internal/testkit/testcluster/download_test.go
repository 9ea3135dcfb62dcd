//go:build packaging

package testcluster

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"podsweep/internal/testkit/testtool"
)

// withoutInstallers leaves the download as the only way to the servers.
func withoutInstallers(t *testing.T, index string) {
	t.Helper()
	t.Setenv("KUBEBUILDER_ASSETS", "")
	t.Setenv("PATH", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("ENVTEST_INDEX_URL", index)
}

func packServers(t *testing.T) []byte {
	t.Helper()
	installed, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	if err := installed.Stop(); err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	archive := tar.NewWriter(zipped)
	plane := installed.env.ControlPlane
	for name, path := range map[string]string{"kube-apiserver": plane.APIServer.Path, "etcd": plane.Etcd.Path, "kubectl": plane.KubectlPath} {
		program, err := os.ReadFile(path)
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: "controller-tools/envtest/" + name, Mode: 0o755, Size: int64(len(program))})
		}
		if err == nil {
			_, err = archive.Write(program)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if archive.Close() != nil || zipped.Close() != nil {
		t.Fatal("cannot finish the archive")
	}
	return packed.Bytes()
}

func TestServersAreDownloadedOnceWithoutMicromamba(t *testing.T) {
	archive := packServers(t)
	version := "v" + testtool.KubernetesVersion()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/archive" {
			_, _ = w.Write(archive)
			return
		}
		fmt.Fprintf(w, "releases:\n  %s:\n    envtest-%[1]s-%s-%s.tar.gz:\n      hash: %x\n      selfLink: http://%s/archive\n",
			version, runtime.GOOS, runtime.GOARCH, sha512.Sum512(archive), r.Host)
	}))
	withoutInstallers(t, server.URL+"/index.yaml")

	for _, attempt := range []string{"from the index", "from the cache, with the index gone"} {
		cluster, err := Start()
		if err != nil {
			t.Fatalf("%s: %v", attempt, err)
		}
		if _, err := cluster.Client.ServerVersion(); err != nil || !strings.HasPrefix(cluster.Kubectl, testtool.CacheDir()) {
			t.Errorf("%s: kubectl is %s, and the server answers %v", attempt, cluster.Kubectl, err)
		}
		if err := cluster.Stop(); err != nil {
			t.Error(err)
		}
		server.Close()
	}
}

func TestWithNoWayToTheServersItSaysWhatToInstall(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	withoutInstallers(t, server.URL)
	if _, err := Start(); err == nil || !strings.Contains(err.Error(), "install micromamba, or put kube-apiserver") {
		t.Errorf("got %v", err)
	}
}
