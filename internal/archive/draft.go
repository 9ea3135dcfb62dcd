package archive

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// maxFileBytes is far above what a kubelet keeps before it rotates a log.
const maxFileBytes = 1 << 30

// A Draft is a file with a temporary name. It gets its real one only when it
// is whole, so that a broken stream or a second sweep cannot spoil a good copy.
type Draft struct {
	entry *Entry
	file  *os.File
	path  string
	size  int64
}

// NewDraft makes an empty draft in the entry's directory.
func (e *Entry) NewDraft() (*Draft, error) {
	path := filepath.Join(e.path, ".partial-"+rand.Text())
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
	return writeError(d.file.Truncate(0))
}

// Close deletes the draft, unless it was kept.
func (d *Draft) Close() {
	_ = d.file.Close()
	_ = d.entry.root.Remove(d.path)
}

func (d *Draft) content() *io.SectionReader { return io.NewSectionReader(d.file, 0, d.size) }

func (d *Draft) keepAs(name string) error {
	if err := errors.Join(d.file.Sync(), d.file.Close()); err != nil {
		return writeError(err)
	}
	return writeError(d.entry.root.Rename(d.path, filepath.Join(d.entry.path, name)))
}
