//go:build node

// Package testnode runs a real kubelet, containerd and runc in a machine that
// QEMU emulates, with a control plane beside it. They never run on the host,
// whose cgroups and kernel settings they would change.
package testnode

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"podsweep/internal/testkit/testcluster"
)

const (
	// Name is the name of the Node.
	Name = "emulated"
	// Busybox is an image on the node, with a shell and the usual commands. The
	// other one is podsweep:latest.
	Busybox = "busybox:test"
	// Patience is how long to wait for the node. Emulation on a busy host is slow.
	Patience = 10 * time.Minute

	// hostAddress is the host's loopback as the machine sees it. It is also the
	// address of the Service "kubernetes", so pods need no kube-proxy.
	hostAddress = "10.0.0.1"
	// The files in guest name these too.
	nodeAddress  = "10.0.0.15"
	shellAddress = nodeAddress + ":2222"
)

// A Node is the emulated machine and its control plane. Its processes end with
// the test binary.
type Node struct {
	*testcluster.Cluster
	// Binary is podsweep, as it is in the image.
	Binary string

	dir string
}

func (n *Node) start(ctx context.Context) error {
	for _, args := range []string{
		"link set lo up",
		"route add local " + hostAddress + " dev lo table local",
		// Without src, the machine would send its answers to itself.
		"route add local " + nodeAddress + " dev lo src 127.0.0.1 table local",
	} {
		if output, err := exec.Command("ip", strings.Fields(args)...).CombinedOutput(); err != nil {
			return fmt.Errorf("ip %s, from iproute2: %w: %s", args, err, output)
		}
	}
	if err := n.startControlPlane(); err != nil {
		return err
	}
	ctx, exited := context.WithCancelCause(ctx)
	defer exited(nil)
	if err := n.boot(exited); err != nil {
		return err
	}
	return Eventually(ctx, func() error { return n.ready(ctx) })
}

// startControlPlane leaves out the node controller and its taints, so that a
// busy host does not cost the node its pods.
func (n *Node) startControlPlane() (err error) {
	n.Cluster, err = testcluster.StartAt(hostAddress, "443", "bind-address=0.0.0.0", "advertise-address="+hostAddress,
		"service-cluster-ip-range=10.0.0.0/29", "disable-admission-plugins=TaintNodesByCondition")
	if err != nil {
		return err
	}
	authority := filepath.Join(n.dir, "ca.crt")
	if err := os.WriteFile(authority, n.Config.CAData, 0o600); err != nil {
		return err
	}
	common := []string{"--kubeconfig=" + n.Kubeconfig, "--secure-port=0", "--leader-elect=false"}
	if _, err := testcluster.StartProcess("kube-scheduler", common...); err != nil {
		return err
	}
	_, err = testcluster.StartProcess("kube-controller-manager", append(common, "--root-ca-file="+authority,
		"--controllers=cronjob,job,replicaset,serviceaccount,root-ca-cert-publisher,persistentvolume-binder")...)
	return err
}

func (n *Node) ready(ctx context.Context) error {
	node, err := n.Client.CoreV1().Nodes().Get(ctx, Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue {
			return nil
		}
	}
	return fmt.Errorf("the node is not Ready: %v", node.Status.Conditions)
}

// Shell runs a script as root in the emulated machine, and returns its output.
func (n *Node) Shell(ctx context.Context, script string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", shellAddress)
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	if _, err := fmt.Fprintf(connection, "(set -e\n%s\n) </dev/null 2>&1; echo \"exit status $?\"; exit\n", script); err != nil {
		return "", err
	}
	answer, err := io.ReadAll(connection)
	if err != nil {
		return "", fmt.Errorf("%s: %w", script, err)
	}
	output, succeeded := strings.CutSuffix(string(answer), "exit status 0\n")
	if !succeeded {
		return "", fmt.Errorf("%s: %s", script, answer)
	}
	return output, nil
}

// SignalKubelet sends a signal such as STOP or CONT. After KILL, the machine
// starts another kubelet.
func (n *Node) SignalKubelet(ctx context.Context, signal string) error {
	_, err := n.Shell(ctx, "kill -"+signal+" $(pidof kubelet)")
	return err
}

// lastWords returns the ends of the machine's logs.
func (n *Node) lastWords() string {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	console, _ := os.ReadFile(filepath.Join(n.dir, "console"))
	logs, _ := n.Shell(ctx, "tail -n 20 /var/log/containerd.log /var/log/kubelet.log")
	return fmt.Sprintf("==> console <==\n%s\n%s", console[max(0, len(console)-4096):], logs)
}

// Eventually waits for check to pass, or else returns its last error.
func Eventually(ctx context.Context, check func() error) error {
	var last error
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	err := wait.PollUntilContextCancel(ctx, time.Second, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	if err != nil {
		return fmt.Errorf("%w: %w", context.Cause(ctx), last)
	}
	return nil
}
