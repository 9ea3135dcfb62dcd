// Package archive writes a pod's manifest and logs to disk, durably, before
// the pod is removed. docs/audit.md describes the layout.
package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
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
	fix := ""
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		fix = "; enlarge the volume, or set PODSWEEP_ARCHIVE_MAX_SIZE well below its size"
	}
	return fmt.Errorf("%w: %s%s", ErrWrite, err.Error(), fix)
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
type Archive struct {
	dir string
	// Now dates the records. It defaults to the local clock.
	Now func() time.Time
	// quota is nil unless Retain has set a size.
	quota *quota
}

// New returns the archive in dir.
func New(dir string) *Archive { return &Archive{dir: dir, Now: time.Now} }

// An Entry is one pod's directory. No run drops it while it is open.
type Entry struct {
	archive *Archive
	// root keeps every write inside the archive, whatever links are in it.
	root *os.Root
	path string
	// dir holds a shared lock.
	dir    *os.File
	record Record

	// staged are complete files that wait for room under the size limit.
	staged []stagedFile
	// tooLarge is set once a file is larger than that whole limit.
	tooLarge bool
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
	e := &Entry{
		archive: a, root: root, path: filepath.Join(namespace, entryName(name, uid)),
		record: Record{Version: formatVersion, Namespace: namespace, Name: name, UID: uid, MissingLogs: map[string]string{}},
	}
	// Another run may delete the directory until it is locked.
	for range 5 {
		if err = root.MkdirAll(e.path, 0o700); err == nil {
			e.dir, err = lockDir(root, e.path, syscall.LOCK_SH, lockPatience)
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	if err != nil {
		_ = root.Close()
		return nil, writeError(err)
	}
	a.quota.open(e)
	return e, nil
}

// entryName cuts the pod's name if it must.
func entryName(name, uid string) string {
	return name[:min(len(name), max(maxFileName-len(uid)-1, 1))] + "-" + uid
}

// Close releases the directory, and removes it if nothing was saved. Only
// Commit makes the entry durable.
func (e *Entry) Close() {
	if !e.tooLarge {
		// What a failed attempt got may be gone from the cluster by the next.
		_ = e.Flush()
	}
	e.discardStaged()
	e.archive.quota.close(e)
	if info, err := e.root.Lstat(e.path); err == nil && info.IsDir() && tryLock(e.dir, syscall.LOCK_EX) {
		_ = e.root.Remove(e.path)
	}
	_ = e.dir.Close()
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
func (e *Entry) KeepManifest(manifest *Draft) error {
	return e.stage(manifest, manifestFile, func() error { return manifest.keepAs(manifestFile) })
}
