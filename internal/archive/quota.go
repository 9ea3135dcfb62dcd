package archive

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// maxCandidates is how many of the oldest entries stay in memory. A run that
// drops more walks again.
const maxCandidates = 16384

// ErrFull is an entry for which the size limit has no room.
var ErrFull = errors.New("the archive is full")

// A quota keeps the entries within Limits.MaxSize. A nil quota allows everything.
type quota struct {
	// mu also guards the Retention.
	mu sync.Mutex
	*Retention
	// used is the size of the entries. charged has the part of each open one.
	used    int64
	charged map[string]int64
	// drafts is the size of the files that are still being copied. They may pass
	// the limit by slack, since no one knows yet whether they will be kept.
	drafts, slack int64

	// oldest is the start of the entries that may be dropped, and droppable the size of them all.
	oldest    []candidate
	droppable int64
	// keep is maxCandidates, except in tests.
	keep int
}

type candidate struct {
	path       string
	date, size int64
}

func newQuota(r *Retention) *quota {
	q := &quota{Retention: r, charged: map[string]int64{}, keep: maxCandidates}
	q.count()
	q.dropDownTo(q.MaxSize)
	if free, err := FreeBytes(r.dir); err == nil && r.ctx.Err() == nil {
		if q.slack = max(free+q.used-q.MaxSize, 0) / 2; q.slack == 0 {
			r.log.Warn("the archive's volume will be full before PODSWEEP_ARCHIVE_MAX_SIZE is reached; lower that, or enlarge the volume",
				"maxSize", formatSize(q.MaxSize), "used", formatSize(q.used), "free", formatSize(free))
		}
	}
	return q
}

func (q *quota) dayAgo() time.Time { return q.Now.Add(-MinAge) }

// count walks the archive, and drops what is past the age on its way.
func (q *quota) count() {
	q.used, q.droppable, q.oldest = 0, 0, nil
	for _, size := range q.charged {
		q.used += size
	}
	for entry := range q.entries() {
		if _, open := q.charged[entry.path]; open || q.expire(entry) {
			continue
		}
		if q.used += entry.size; entry.touched.Before(q.dayAgo()) {
			q.droppable += entry.size
			if q.oldest = append(q.oldest, candidate{entry.path, entry.date.Unix(), entry.size}); len(q.oldest) == 2*q.keep {
				q.sortOldest()
			}
		}
	}
	q.sortOldest()
}

func (q *quota) sortOldest() {
	slices.SortFunc(q.oldest, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.date, b.date), strings.Compare(a.path, b.path)) })
	q.oldest = q.oldest[:min(len(q.oldest), q.keep)]
}

// dropDownTo drops the oldest entries until the rest are within the size, or none may go.
func (q *quota) dropDownTo(size int64) {
	for droppedAtWalk := -1; q.used > size && q.droppable > 0 && q.mayDrop(); {
		if len(q.oldest) == 0 {
			if droppedAtWalk == q.pastSize {
				// Another walk would only find those that could not be dropped.
				q.droppable = 0
				return
			}
			droppedAtWalk = q.pastSize
			q.count()
			continue
		}
		entry := q.oldest[0]
		q.oldest, q.droppable = q.oldest[1:], q.droppable-entry.size
		if q.drop(entry.path, entry.size, q.dayAgo(), "size", &q.pastSize) {
			q.used -= entry.size
		}
	}
}

// makeRoom drops nothing if that cannot bring the entries within the size.
func (q *quota) makeRoom(size int64) bool {
	if q.used-q.droppable <= size {
		q.dropDownTo(size)
	}
	return q.used <= size
}

// reserve counts an entry's growth. Unless always is set, it fails if there is no room.
func (q *quota) reserve(e *Entry, growth int64, always bool) error {
	if q == nil || growth == 0 {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.makeRoom(q.MaxSize-growth) && !always {
		return q.fullError(growth)
	}
	q.used, q.charged[e.path] = q.used+growth, q.charged[e.path]+growth
	for _, file := range e.staged {
		q.drafts, file.draft.inFlight = q.drafts-file.draft.inFlight, 0
	}
	return nil
}

func (q *quota) fullError(growth int64) error {
	why := "and too few entries are over a day old; raise that setting and the volume's size, or wait"
	switch {
	case growth > q.MaxSize:
		why = "so it can never fit; raise that setting"
	case q.Hold != "":
		why = "and no entry is dropped because " + q.Hold + "; mend that, or raise the setting"
	case q.refused.count > 0:
		why = "and old entries cannot be dropped: " + q.refused.err.Error()
	}
	return fmt.Errorf("%w: the pod needs %s or more, PODSWEEP_ARCHIVE_MAX_SIZE is %s, %s", ErrFull, formatSize(growth), formatSize(q.MaxSize), why)
}

// grow counts more bytes of a draft. Where the volume has little to spare, it
// makes room for them first.
func (q *quota) grow(d *Draft, bytes int64) error {
	if q == nil {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if d.size+bytes > q.MaxSize {
		return q.fullError(d.size + bytes)
	}
	d.inFlight, q.drafts = d.inFlight+bytes, q.drafts+bytes
	q.makeRoom(q.MaxSize + q.slack - q.drafts)
	return nil
}

func (q *quota) release(d *Draft) {
	if q == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.drafts, d.inFlight = q.drafts-d.inFlight, 0
}

// open notes what an earlier attempt left, which the walk has counted.
func (q *quota) open(e *Entry) {
	if q == nil {
		return
	}
	size := e.size()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.charged[e.path] = size
}

// close replaces what was reserved for an entry with its true size.
func (q *quota) close(e *Entry) {
	if q == nil {
		return
	}
	size := e.size()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.used, q.charged[e.path] = q.used+size-q.charged[e.path], size
	q.makeRoom(q.MaxSize)
	delete(q.charged, e.path)
}

func (e *Entry) size() int64 {
	dir, err := e.root.OpenRoot(e.path)
	if err != nil {
		return 0
	}
	defer dir.Close()
	files, _ := ownFiles(dir, false)
	return sizeOf(files)
}
