// Package archive writes a pod's manifest and logs to disk, durably, before
// the pod is removed. docs/audit.md describes the layout.
package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// maxFileName is the limit of common file systems.
const maxFileName = 255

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
	e := &Entry{root: root, path: filepath.Join(namespace, entryName(name, uid)), missing: map[string]string{}}
	if err := root.MkdirAll(e.path, 0o700); err != nil {
		e.Close()
		return nil, writeError(err)
	}
	return e, nil
}

// entryName cuts the pod's name if it must.
func entryName(name, uid string) string {
	return name[:min(len(name), max(maxFileName-len(uid)-1, 1))] + "-" + uid
}

// Close releases the directory, and removes it if nothing was saved. Only
// Commit makes the entry durable.
func (e *Entry) Close() {
	if info, err := e.root.Lstat(e.path); err == nil && info.IsDir() {
		_ = e.root.Remove(e.path)
	}
	_ = e.root.Close()
}

// WriteManifest writes an item of a pod list as a manifest that stands alone.
func (d *Draft) WriteManifest(item json.RawMessage) error {
	var has struct{ APIVersion, Kind *string }
	if err := json.Unmarshal(item, &has); err != nil {
		return err
	}
	head := "{"
	if has.APIVersion == nil {
		head += "\n  \"apiVersion\": \"v1\","
	}
	if has.Kind == nil {
		head += "\n  \"kind\": \"Pod\","
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, item, "", "  "); err != nil {
		return err
	}
	indented.Next(len("{"))
	_, err := io.Copy(d, io.MultiReader(strings.NewReader(head), &indented, strings.NewReader("\n")))
	return err
}

// KeepManifest makes a draft the entry's manifest.
func (e *Entry) KeepManifest(manifest *Draft) error { return manifest.keepAs(manifestFile) }

// Commit writes the record that marks the entry as whole, and syncs it.
func (e *Entry) Commit(rule, reason string) error {
	record := Record{Version: formatVersion, ArchivedAt: time.Now().UTC().Truncate(time.Second), Rule: rule, Reason: reason, MissingLogs: e.missing}
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	draft, err := e.NewDraft()
	if err != nil {
		return err
	}
	defer draft.Close()
	if _, err := draft.Write(append(data, '\n')); err != nil {
		return err
	}
	if err := draft.keepAs(recordFile); err != nil {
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
