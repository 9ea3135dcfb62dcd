// Package archive writes a pod's manifest and logs to disk, durably, before
// the pod is removed. docs/audit.md describes the layout.
package archive

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const (
	// formatVersion changes only with a change that a reader must know of.
	formatVersion = 1
	// maxLogBytes is far above what a kubelet keeps before it rotates a log.
	maxLogBytes = 1 << 30
	// maxFileName is the limit of common file systems.
	maxFileName = 255
)

// ErrWrite marks a failure of the disk, as against one of the log's source.
var ErrWrite = errors.New("the archive cannot be written")

func writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrWrite, err.Error())
}

// plainName admits every name that Kubernetes does, and no path.
var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

func checkNames(names ...string) error {
	for _, name := range names {
		if !plainName.MatchString(name) {
			return writeError(fmt.Errorf("%q is not a plain name", name))
		}
	}
	return nil
}

// An Archive is a directory, made on first use.
type Archive struct{ dir string }

// New returns the archive in dir.
func New(dir string) *Archive { return &Archive{dir} }

// A Log names one container's log.
type Log struct {
	Container string
	// Previous is the run before the last restart.
	Previous bool
}

func (l Log) fileName() string {
	if l.Previous {
		return l.Container + ".previous.log"
	}
	return l.Container + ".log"
}

// An Entry is one pod's directory.
type Entry struct {
	// root keeps every write inside the archive, whatever links are in it.
	root    *os.Root
	path    string
	missing map[string]string
}

// Open makes the directory namespace/name-uid, or opens it if an earlier
// attempt to remove the pod made it.
func (a *Archive) Open(namespace, name, uid string) (*Entry, error) {
	if err := checkNames(namespace, name, uid); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(a.dir, 0o700); err != nil {
		return nil, writeError(err)
	}
	root, err := os.OpenRoot(a.dir)
	if err != nil {
		return nil, writeError(err)
	}
	name = name[:min(len(name), max(maxFileName-len(uid)-1, 1))]
	e := &Entry{root: root, path: filepath.Join(namespace, name+"-"+uid), missing: map[string]string{}}
	if err := root.MkdirAll(e.path, 0o700); err != nil {
		e.Close()
		return nil, writeError(err)
	}
	return e, nil
}

// Close releases the directory. Only Commit makes the entry durable.
func (e *Entry) Close() { _ = e.root.Close() }

// WriteManifest saves an item of a pod list as a manifest that stands alone.
func (e *Entry) WriteManifest(item json.RawMessage) error {
	var manifest map[string]json.RawMessage
	if err := json.Unmarshal(item, &manifest); err != nil {
		return err
	}
	manifest["apiVersion"], manifest["kind"] = json.RawMessage(`"v1"`), json.RawMessage(`"Pod"`)
	data, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	return e.writeFile("pod.json", bytes.NewReader(append(data, '\n')))
}

// kubeletExcuse is sent with status 200, in place of a log that no longer exists.
var kubeletExcuse = regexp.MustCompile(`^unable to retrieve container logs[^\n]*\n?$`)

// WriteLog streams a log to disk.
func (e *Entry) WriteLog(log Log, content io.Reader) error {
	if err := checkNames(log.Container); err != nil {
		return err
	}
	buffered := bufio.NewReader(content)
	head, err := buffered.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err != nil && kubeletExcuse.Match(head) {
		e.NoteMissing(log, string(bytes.TrimSpace(head)))
		return nil
	}
	return e.writeFile(log.fileName(), buffered)
}

// NoteMissing records that a log no longer exists. A copy that an earlier
// attempt saved stays.
func (e *Entry) NoteMissing(log Log, why string) {
	e.missing[log.fileName()] = why
}

type record struct {
	Version     int               `json:"version"`
	ArchivedAt  string            `json:"archivedAt"`
	Rule        string            `json:"rule"`
	Reason      string            `json:"reason"`
	MissingLogs map[string]string `json:"missingLogs"`
}

// Commit writes the record that marks the entry as whole, and syncs it.
func (e *Entry) Commit(rule, reason string) error {
	data, err := json.MarshalIndent(record{formatVersion, time.Now().UTC().Format(time.RFC3339), rule, reason, e.missing}, "", "  ")
	if err != nil {
		return err
	}
	if err := e.writeFile("archive.json", bytes.NewReader(append(data, '\n'))); err != nil {
		return err
	}
	// A file is safe only once every directory that leads to it is.
	for _, path := range []string{e.path, filepath.Dir(e.path), "."} {
		dir, err := e.root.Open(path)
		if err == nil {
			err = errors.Join(dir.Sync(), dir.Close())
		}
		if err != nil {
			return writeError(err)
		}
	}
	return nil
}

// writeFile replaces a file only with a whole one, so that a broken stream or
// a second sweep cannot spoil a good copy.
func (e *Entry) writeFile(name string, content io.Reader) error {
	partial := filepath.Join(e.path, ".partial-"+rand.Text())
	file, err := e.root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return writeError(err)
	}
	size, err := io.Copy(diskWriter{file}, io.LimitReader(content, maxLogBytes+1))
	if err == nil && size > maxLogBytes {
		err = writeError(fmt.Errorf("%s is larger than the limit of 1 GiB", name))
	}
	if err == nil {
		err = writeError(file.Sync())
	}
	if closeErr := file.Close(); err == nil {
		err = writeError(closeErr)
	}
	if err == nil {
		err = writeError(e.root.Rename(partial, filepath.Join(e.path, name)))
	}
	if err != nil {
		_ = e.root.Remove(partial)
	}
	return err
}

type diskWriter struct{ file *os.File }

func (w diskWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	return n, writeError(err)
}
