// Package testcluster runs a throwaway control plane, and the servers around
// it, on loopback. It never reads the user's kubeconfig.
package testcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"podsweep/internal/testkit/testtool"
)

// A Cluster is an etcd and a kube-apiserver.
type Cluster struct {
	// Config, Client and the file Kubeconfig are an administrator's.
	Config     *rest.Config
	Client     *kubernetes.Clientset
	Kubeconfig string
	Kubectl    string
	// Dir is removed when the cluster stops.
	Dir string
	// PolicyVersion is the version under which admission policies are served.
	PolicyVersion string

	env         *envtest.Environment
	controllers *Process
}

// Start finds the servers in KUBEBUILDER_ASSETS, else installs them with
// micromamba, else downloads them from envtest's index or ENVTEST_INDEX_URL.
// The API server also gets the flags, which are written as name=value.
func Start(flags ...string) (*Cluster, error) { return StartAt("127.0.0.1", "", flags...) }

// StartAt is Start with the API server at an address of this machine, which its
// certificate names. An empty port is any that is free.
func StartAt(address, port string, flags ...string) (*Cluster, error) {
	ctrllog.SetLogger(logr.Discard())
	dir, err := os.MkdirTemp("", "podsweep-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig"), env: newEnvironment(dir)}
	c.env.ControlPlane.APIServer.Address, c.env.ControlPlane.APIServer.Port = address, port
	c.enablePolicies()
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		c.env.ControlPlane.APIServer.Configure().Set(name, value)
	}
	missing := c.locateServers()
	if c.Config, err = c.env.Start(); err != nil {
		_ = os.RemoveAll(dir)
		if missing != nil {
			err = fmt.Errorf("%w\n%w\ninstall micromamba, or put kube-apiserver, etcd and kubectl in a directory and set KUBEBUILDER_ASSETS to it", missing, err)
		}
		return nil, fmt.Errorf("cannot start a control plane: %w", err)
	}
	c.Config.QPS, c.Config.WarningHandler, c.Kubectl = -1, rest.NoWarnings{}, c.env.ControlPlane.KubectlPath
	if c.Client, err = kubernetes.NewForConfig(c.Config); err == nil {
		err = os.WriteFile(c.Kubeconfig, c.env.KubeConfig, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func newEnvironment(dir string) *envtest.Environment {
	env := &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute, ControlPlaneStopTimeout: time.Minute}
	env.ControlPlane.Etcd = &envtest.Etcd{}
	env.ControlPlane.Etcd.Configure().Set("quota-backend-bytes", fmt.Sprint(8<<30))
	server := env.ControlPlane.GetAPIServer()
	// A directory of our own keeps the certificates across a restart.
	server.CertDir = dir
	server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		Set("kubelet-preferred-address-types", "InternalIP")
	return env
}

// enablePolicies turns admission policies on where they are still in beta.
func (c *Cluster) enablePolicies() {
	c.PolicyVersion = "v1"
	if strings.HasPrefix(testtool.KubernetesVersion(), "1.29.") {
		c.PolicyVersion = "v1beta1"
		c.env.ControlPlane.APIServer.Configure().Set("feature-gates", "ValidatingAdmissionPolicy=true").
			Set("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
	}
}

// locateServers falls back on the download, and then returns why it had to.
func (c *Cluster) locateServers() error {
	plane := &c.env.ControlPlane
	for name, path := range map[string]*string{"kube-apiserver": &plane.APIServer.Path, "etcd": &plane.Etcd.Path, "kubectl": &plane.KubectlPath} {
		var err error
		if *path, err = testtool.FindPinned(name); err != nil {
			c.useDownload()
			return err
		}
	}
	return nil
}

func (c *Cluster) useDownload() {
	// The index has a few patch releases of each series only.
	version := testtool.KubernetesVersion()
	version = version[:max(strings.LastIndex(version, "."), 0)]
	c.env.BinaryAssetsDirectory = filepath.Join(testtool.CacheDir(), "envtest")
	if had, _ := filepath.Glob(filepath.Join(c.env.BinaryAssetsDirectory, version+".*", "etcd")); had != nil {
		version, _, _ = strings.Cut(filepath.Base(filepath.Dir(had[0])), "-")
	}
	c.env.DownloadBinaryAssets, c.env.DownloadBinaryAssetsVersion = true, version
	c.env.DownloadBinaryAssetsIndexURL = os.Getenv("ENVTEST_INDEX_URL")
}

// StartControllers runs the Job, garbage collection and disruption controllers, and any more.
func (c *Cluster) StartControllers(more ...string) (err error) {
	c.controllers, err = StartProcess("kube-controller-manager", "--kubeconfig="+c.Kubeconfig, "--secure-port=0",
		"--leader-elect=false", "--controllers="+strings.Join(append(more, "job,cronjob,garbagecollector,disruption"), ","))
	return err
}

// RestartAPIServer stops the API server and starts it on the same port.
func (c *Cluster) RestartAPIServer() error {
	server := c.env.ControlPlane.APIServer
	if err := server.Stop(); err != nil {
		return err
	}
	// Start has turned the flags into these, and would take them for the caller's.
	server.Args = nil
	return server.Start()
}

// Stop ends the servers and removes their data.
func (c *Cluster) Stop() error {
	if c.controllers != nil {
		c.controllers.Stop()
	}
	return errors.Join(c.env.Stop(), os.RemoveAll(c.Dir))
}

// Eventually waits up to a minute for check to pass, and returns its last error.
func Eventually(ctx context.Context, check func() error) error {
	var last error
	_ = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	return last
}
