//go:build node

package testnode

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed guest
var guestFiles embed.FS

const kernelOptions = "console=ttyS0 quiet panic=-1" +
	// On a busy host the kernel distrusts its timers, and picks a very slow clock.
	" no_timer_check tsc=reliable" +
	// These cost much under emulation.
	" mitigations=off init_on_alloc=0 transparent_hugepage=never"

// boot starts the machine, and calls exited if it ever stops.
func (n *Node) boot(exited context.CancelCauseFunc) error {
	from, err := findParts()
	if err != nil {
		return err
	}
	if err := n.makeDisks(from); err != nil {
		return err
	}
	console, err := os.Create(filepath.Join(n.dir, "console"))
	if err != nil {
		return err
	}
	defer console.Close()
	network := fmt.Sprintf("user,id=net,net=10.0.0.0/24,host=%s,hostfwd=tcp:%[2]s-%[2]s,hostfwd=tcp:%[3]s-%[3]s",
		hostAddress, nodeAddress+":10250", shellAddress)
	// A plain processor is the cheapest to emulate, and two would wait for each other.
	qemu := exec.Command(from.qemu, "-accel", "tcg", "-cpu", "qemu64,+rdrand", "-smp", "1", "-m", "3072",
		"-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio",
		"-kernel", filepath.Join(from.guest, "boot", "vmlinuz"), "-initrd", "initramfs",
		"-append", kernelOptions,
		"-drive", "file=disk,format=raw,if=virtio,cache=unsafe",
		"-netdev", network, "-device", "virtio-net-pci,netdev=net,romfile=")
	qemu.Dir, qemu.Stdout, qemu.Stderr = n.dir, console, console
	if err := qemu.Start(); err != nil {
		return err
	}
	go func() { exited(errors.Join(errors.New("the machine has stopped"), qemu.Wait())) }()
	return nil
}

func (n *Node) makeDisks(from parts) error {
	files, err := fs.Sub(guestFiles, "guest")
	if err != nil {
		return err
	}
	settings, early := filepath.Join(n.dir, "root", "etc", "node"), filepath.Join(n.dir, "early")
	kubeconfig, readErr := os.ReadFile(n.Kubeconfig)
	err = errors.Join(readErr,
		os.CopyFS(settings, files),
		os.WriteFile(filepath.Join(settings, "kubeconfig"), kubeconfig, 0o600),
		os.Mkdir(early, 0o755),
		os.Rename(filepath.Join(settings, "initramfs-init"), filepath.Join(early, "init")),
		os.Chmod(filepath.Join(early, "init"), 0o755),
		writeImages(filepath.Join(n.dir, "root", "images"), n.Binary, filepath.Join(from.guest, "usr", "bin", "busybox")),
	)
	if err != nil {
		return err
	}
	script := exec.Command("/bin/sh", filepath.Join(settings, "make-disks"), from.guest, from.kubelet)
	script.Dir = n.dir
	if output, err := script.CombinedOutput(); err != nil {
		return fmt.Errorf("making the machine's disks: %w: %s", err, output)
	}
	return nil
}
