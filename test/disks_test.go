//go:build root

package test

import (
	"os"
	"syscall"
	"testing"
	"time"
)

// It needs root, to mount real disks.
func TestArchivingToFullAndReadOnlyDisks(t *testing.T) {
	w := newWorld(t)
	w.seed(awxLeak("leak"))
	w.allow("get pods/log")
	for options, fault := range map[string]string{"size=4k": "no space left on device", "ro": "read-only file system"} {
		disk := t.TempDir()
		w.build(disk, "mount", "-t", "tmpfs", "-o", options, "tmpfs", disk)
		t.Cleanup(func() { w.check(syscall.Unmount(disk, 0)) })
		w.sweep(1, "--archive-dir", disk).reports(outcomes{"leak": "failed"}).says(fault)
	}
	w.expectRemovals(0)

	// Old entries and someone's file leave no block free.
	w.check(os.Mkdir(w.path("archive"), 0o700))
	w.build(w.dir, "mount", "-t", "tmpfs", "-o", "size=400k", "tmpfs", "archive")
	t.Cleanup(func() { w.check(syscall.Unmount(w.path("archive"), 0)) })
	for i, name := range []string{"newest", "older", "oldest"} {
		w.plantEntry(w.namespace, name, time.Duration(2+i)*day)
	}
	_ = os.WriteFile(w.path("archive/filler"), make([]byte, 400<<10), 0o600)
	w.sweep(1, "--archive-dir", "archive").says("no space left on device", "PODSWEEP_ARCHIVE_MAX_SIZE")
	w.sweep(0, "--archive-dir", "archive", "--archive-max-size", "250k").reports(outcomes{"leak": "deleted"})
	w.expectEntries("leak", "newest", "older")
}
