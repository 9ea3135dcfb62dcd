package archive

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// Runs keep out of each other's way with locks on directories, which need no
// write and end with their process:
//
//   - An entry's is shared by those who write it, and exclusive to drop it.
//   - A namespace's is exclusive, for the moment of one drop or one new record.

// lockTimeout ends the wait for a run that is frozen.
const lockTimeout = 5 * time.Second

var errLocked = errors.New("another run has locked it")

// lockDir returns the open directory; closing it ends the lock. The error is
// fs.ErrNotExist if the directory was deleted before it was locked.
func lockDir(parent *os.Root, name string, how int, timeout time.Duration) (*os.File, error) {
	dir, err := parent.Open(name)
	if err != nil {
		return nil, err
	}
	for start := time.Now(); !tryLock(dir, how); time.Sleep(time.Millisecond) {
		if time.Since(start) >= timeout {
			_ = dir.Close()
			return nil, errLocked
		}
	}
	locked, lockedErr := dir.Stat()
	named, namedErr := parent.Stat(name)
	if err = errors.Join(lockedErr, namedErr); err == nil && !os.SameFile(locked, named) {
		err = fs.ErrNotExist
	}
	if err != nil {
		_ = dir.Close()
		return nil, err
	}
	return dir, nil
}

// tryLock is true also on a file system that has no locks. There, only the
// times of its files protect an entry.
func tryLock(dir *os.File, how int) bool {
	return !errors.Is(syscall.Flock(int(dir.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
