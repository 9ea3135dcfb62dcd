package archive

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

const (
	// maxFileBytes is far above what a kubelet keeps before it rotates a log.
	maxFileBytes = 1 << 30
	draftPrefix  = ".partial-"
)

// A Draft is a file with a temporary name. It gets its real one only when it
// is whole, so that a broken stream or a second sweep cannot spoil a good copy.
type Draft struct {
	entry *Entry
	file  *os.File
	path  string
	size  int64
	// inFlight is how much of it the quota counts as a draft.
	inFlight int64
	// staged is set while the entry, and not the caller, must close it.
	staged bool
}

// NewDraft makes an empty draft in the entry's directory.
func (e *Entry) NewDraft() (*Draft, error) {
	path := filepath.Join(e.path, draftPrefix+rand.Text())
	file, err := e.root.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, writeError(err)
	}
	return &Draft{entry: e, file: file, path: path}, nil
}

func (d *Draft) Write(p []byte) (int, error) {
	if d.size+int64(len(p)) > maxFileBytes {
		return 0, writeError(errors.New("the file is larger than the limit of 1 GiB"))
	}
	if err := d.entry.archive.quota.grow(d, int64(len(p))); err != nil {
		d.entry.tooLarge = true
		return 0, err
	}
	n, err := d.file.WriteAt(p, d.size)
	d.size += int64(n)
	return n, writeError(err)
}

// ReadAt reads what has been written.
func (d *Draft) ReadAt(p []byte, offset int64) (int, error) { return d.file.ReadAt(p, offset) }

// Reset empties the draft.
func (d *Draft) Reset() error {
	if d.size == 0 {
		return nil
	}
	d.size = 0
	d.entry.archive.quota.release(d)
	return writeError(d.file.Truncate(0))
}

// Close deletes the draft, unless it was kept.
func (d *Draft) Close() {
	if d.staged {
		return
	}
	_ = d.file.Close()
	_ = d.entry.root.Remove(d.path)
	d.entry.archive.quota.release(d)
}

func (d *Draft) content() *io.SectionReader { return io.NewSectionReader(d.file, 0, d.size) }

func (d *Draft) keepAs(name string) error {
	if err := d.sync(); err != nil {
		return err
	}
	return d.rename(name)
}

func (d *Draft) sync() error { return writeError(errors.Join(d.file.Sync(), d.file.Close())) }

func (d *Draft) rename(name string) error {
	return writeError(d.entry.root.Rename(d.path, filepath.Join(d.entry.path, name)))
}
