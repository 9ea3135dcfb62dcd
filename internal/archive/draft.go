package archive

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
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
	name  string
	size  int64
	// staged is set while the entry, and not the caller, must close it.
	staged bool
}

// NewDraft makes an empty draft in the entry's directory.
func (e *Entry) NewDraft() (*Draft, error) {
	name := draftPrefix + rand.Text()
	file, err := e.dir.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, writeError(err)
	}
	return &Draft{entry: e, file: file, name: name}, nil
}

func (d *Draft) Write(p []byte) (n int, err error) {
	switch size, limit := d.size+int64(len(p)), d.entry.archive.limit; {
	case size > maxFileBytes:
		err = writeError(errors.New("the file is larger than the limit of 1 GiB"))
	case limit != nil && size > limit.MaxSize:
		err = limit.checkRoom(size)
	default:
		n, err = d.file.WriteAt(p, d.size)
		d.size, err = d.size+int64(n), writeError(err)
	}
	if err != nil {
		d.entry.writeFailed = true
	}
	return n, err
}

// ReadAt reads what has been written.
func (d *Draft) ReadAt(p []byte, offset int64) (int, error) { return d.file.ReadAt(p, offset) }

// Reset empties the draft.
func (d *Draft) Reset() error {
	if d.size == 0 {
		return nil
	}
	d.size = 0
	return writeError(d.file.Truncate(0))
}

// Close deletes the draft, unless it was kept.
func (d *Draft) Close() {
	if d.staged {
		return
	}
	_ = d.file.Close()
	_ = d.entry.dir.Remove(d.name)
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
	return writeError(d.entry.dir.Rename(d.name, name))
}
