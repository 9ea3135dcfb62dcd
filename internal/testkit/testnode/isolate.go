//go:build node

package testnode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"podsweep/internal/testkit/testtool"
)

// workVariable tells the test binary that it is the isolated copy, and where
// the first one has left podsweep.
const workVariable = "TESTNODE_WORK_DIR"

// Main is the body of a TestMain. It installs and builds what is needed, and
// then runs the test binary again with a network of its own. That copy boots
// the node and calls tests.
func Main(tests func(*Node) int) {
	run := isolate
	if work := os.Getenv(workVariable); work != "" {
		run = func() error { return withNode(work, tests) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func isolate() error {
	work, err := os.MkdirTemp("", "podsweep-node-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if _, err := findParts(); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", filepath.Join(work, "podsweep"), "podsweep")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building podsweep: %w: %s", err, output)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	tests := exec.CommandContext(ctx, "/proc/self/exe", os.Args[1:]...)
	tests.Env = append(os.Environ(), workVariable+"="+work, "TMPDIR="+work)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	// However the first process of a PID namespace ends, all the others end too.
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWPID, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		tests.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		tests.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		tests.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	// Pdeathsig follows the thread that started the process.
	runtime.LockOSThread()
	if err := tests.Start(); err != nil {
		return fmt.Errorf("cannot make a network namespace, which needs root or user namespaces: %w", err)
	}
	return tests.Wait()
}

func withNode(work string, tests func(*Node) int) error {
	if os.Getpid() != 1 {
		return fmt.Errorf("%s is for internal use; unset it", workVariable)
	}
	node := &Node{Binary: filepath.Join(work, "podsweep"), dir: work}
	err := node.start(context.Background())
	if err == nil && tests(node) != 0 {
		err = errors.New("tests failed")
	}
	if err != nil {
		return fmt.Errorf("%s\n%w", node.lastWords(), err)
	}
	return nil
}

// parts are the paths of what the machine is made of.
type parts struct{ qemu, guest, kubelet string }

// findParts also installs the control plane, while there is a network.
func findParts() (found parts, err error) {
	if found.qemu, err = testtool.QEMU(); err != nil {
		return found, err
	}
	if found.guest, err = testtool.GuestFiles(); err != nil {
		return found, err
	}
	found.kubelet, err = testtool.FindPinned("kubelet")
	return found, err
}
