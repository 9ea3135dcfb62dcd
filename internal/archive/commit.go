package archive

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// outcomeDeleted is final. Of two runs at once, the slower finds the pod gone.
	outcomeDeleted = "deleted"
	// outcomeBytes is about what an outcome adds to a record.
	outcomeBytes = 128
)

// A stagedFile gets its name from place, once there is room.
type stagedFile struct {
	draft *Draft
	name  string
	place func() error
}

// stage holds a file back if there is a size limit. So an entry gets room as a
// whole or not at all, and nothing is dropped for a pod that then does not fit.
func (e *Entry) stage(draft *Draft, name string, place func() error) error {
	if e.archive.quota == nil {
		return place()
	}
	draft.staged, e.staged = true, append(e.staged, stagedFile{draft, name, place})
	return nil
}

// Flush gives the files that were kept their names, if there is room for all.
func (e *Entry) Flush() error { return e.flush(0) }

func (e *Entry) flush(recordGrowth int64) error {
	defer e.discardStaged()
	var growth int64
	for _, file := range e.staged {
		growth += e.growthBy(file.name, file.draft.size)
	}
	// A record alone always has room, or entries that lack only that could fill the archive for good.
	if err := e.archive.quota.reserve(e, growth+recordGrowth, growth == 0); err != nil {
		return err
	}
	for _, file := range e.staged {
		if err := file.place(); err != nil {
			return err
		}
	}
	return nil
}

// growthBy is how much larger the entry gets if the file of this name gets this size.
func (e *Entry) growthBy(name string, size int64) int64 {
	if info, err := e.root.Lstat(filepath.Join(e.path, name)); err == nil {
		size -= info.Size()
	}
	return max(size, 0)
}

func (e *Entry) discardStaged() {
	for _, file := range e.staged {
		file.draft.staged = false
		file.draft.Close()
	}
	e.staged = nil
}

// Commit writes the record that marks the entry as whole, and syncs it. Its
// outcome is unknown until RecordOutcome, also if an earlier attempt had one.
func (e *Entry) Commit(rule, reason string) error {
	e.record.ArchivedAt, e.record.Rule, e.record.Reason = e.timestamp(), rule, reason
	data, err := e.encodeRecord()
	if err == nil {
		err = e.flush(e.growthBy(recordFile, int64(len(data)+outcomeBytes)))
	}
	if err == nil {
		err = e.replaceRecord(data)
	}
	if err != nil {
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

// RecordOutcome adds what became of the removal to a committed entry. If it
// fails, or a crash undoes it, the record stays as it was.
func (e *Entry) RecordOutcome(outcome, reason string) error {
	e.record.Outcome, e.record.OutcomeReason, e.record.OutcomeAt = outcome, reason, e.timestamp()
	data, err := e.encodeRecord()
	if err != nil {
		return err
	}
	return e.replaceRecord(data)
}

func (e *Entry) timestamp() time.Time { return e.archive.Now().UTC().Truncate(time.Second) }

func (e *Entry) encodeRecord() ([]byte, error) {
	data, err := json.MarshalIndent(e.record, "", "  ")
	return append(data, '\n'), err
}

// replaceRecord leaves a record that says deleted, unless the new one does too.
func (e *Entry) replaceRecord(data []byte) error {
	draft, err := e.NewDraft()
	if err != nil {
		return err
	}
	defer draft.Close()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if err := draft.sync(); err != nil {
		return err
	}
	dir, err := e.root.OpenRoot(e.path)
	if err != nil {
		return writeError(err)
	}
	defer dir.Close()
	lock, err := lockDir(e.root, filepath.Dir(e.path), syscall.LOCK_EX, lockPatience)
	if err != nil {
		return writeError(err)
	}
	defer lock.Close()
	if saved, err := readFile(dir, recordFile, decodeRecord); err == nil && saved.Outcome == outcomeDeleted && e.record.Outcome != outcomeDeleted {
		return nil
	}
	return draft.rename(recordFile)
}
