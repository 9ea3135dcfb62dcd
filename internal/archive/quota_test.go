package archive

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"podsweep/internal/podlog"
)

// commitPod leaves the entry open, as it is during the removal.
func commitPod(archive *Archive, name string, logBytes int) (*Entry, error) {
	entry, err := archive.Open("ci", name, someUID)
	if err != nil {
		return nil, err
	}
	write := func(content string, keep func(*Draft) error) error {
		draft, err := entry.NewDraft()
		if err != nil {
			return err
		}
		defer draft.Close()
		if _, err := draft.Write([]byte(content)); err != nil {
			return err
		}
		return keep(draft)
	}
	if err = write(manifestOf(name), entry.KeepManifest); err == nil {
		err = write(strings.Repeat("x", logBytes), func(d *Draft) error { return entry.KeepLog(podlog.Log{Container: "main"}, d) })
	}
	if err == nil {
		err = entry.Commit("rule", "reason")
	}
	if err != nil {
		entry.Close()
	}
	return entry, err
}

func savePod(archive *Archive, name string, logBytes int, outcome string) error {
	entry, err := commitPod(archive, name, logBytes)
	if err != nil {
		return err
	}
	defer entry.Close()
	return entry.RecordOutcome(outcome, "")
}

func (a *testArchive) expectFull(err error, why string) {
	a.Helper()
	if !errors.Is(err, ErrFull) || !strings.Contains(err.Error(), why) || !strings.Contains(err.Error(), "PODSWEEP_ARCHIVE_MAX_SIZE") {
		a.Errorf("got %v, want %q", err, why)
	}
}

func TestRoomIsMadeOnlyForAPodThatThenFits(t *testing.T) {
	a := newTestArchive(t)
	for i, name := range []string{"a", "b", "c"} {
		a.add(name, time.Duration(9-i)*aDay)
	}
	a.add("young", time.Hour)
	archive, _ := a.retain(Limits{MaxSize: 40_000})
	a.expectFull(savePod(archive, "huge", 40_001, "deleted"), "never fit")
	a.expectFull(savePod(archive, "large", 30_000, "deleted"), "over a day old")
	a.expectEntries("a b c young")
	a.check(savePod(archive, "first", 4000, "deleted"), savePod(archive, "second", 4000, "deleted"))
	a.expectEntries("b c first second young")
	a.check(savePod(archive, "third", 19_000, "blocked"))
	a.expectFull(savePod(archive, "fourth", 4000, "deleted"), "over a day old")
	a.expectEntries("first second third young")

	// A second attempt needs no new room, even if the limit has been lowered.
	archive, _ = a.retain(Limits{MaxSize: 20_000})
	a.check(savePod(archive, "third", 19_000, "deleted"))
}

func TestTheSizeHoldsWhenNothingMayBeDropped(t *testing.T) {
	a := newTestArchive(t)
	a.add("a", 9*aDay)
	archive, _ := a.retain(Limits{MaxSize: 15_000, Hold: "the scan failed"})
	a.check(savePod(archive, "first", 4000, "deleted"))
	a.expectFull(savePod(archive, "second", 4000, "deleted"), "because the scan failed")
	a.expectEntries("a first")
}

func TestOnATightVolumeRoomIsMadeBeforeTheWrite(t *testing.T) {
	a := newTestArchive(t)
	a.add("a", 9*aDay)
	a.add("b", 8*aDay)
	archive, _ := a.retain(Limits{MaxSize: 20_000})
	archive.quota.slack = 1000
	entry, err := archive.Open("ci", "new", someUID)
	a.check(err)
	defer entry.Close()
	log := draft(t, entry)
	defer log.Close()
	for _, want := range []string{"a b new", "b new"} {
		_, err = log.Write(make([]byte, 1000))
		a.check(err)
		a.expectEntries(want)
	}
}

func TestAVolumeThatIsSmallerThanTheSizeGetsAWarning(t *testing.T) {
	a := newTestArchive(t)
	a.run(Limits{MaxSize: 1 << 61})
	a.expectLog("will be full before")
}

func TestOnlyTheOldestEntriesStayInMemory(t *testing.T) {
	a := newTestArchive(t)
	for i := range 20 {
		a.add(fmt.Sprintf("%02d", i), 9*aDay-time.Duration(i)*time.Minute)
	}
	archive, _ := a.retain(Limits{MaxSize: 200_000})
	archive.quota.keep = 3
	if archive.quota.count(); cap(archive.quota.oldest) > 8 {
		t.Errorf("there is room for %d in memory", cap(archive.quota.oldest))
	}
	a.check(savePod(archive, "new", 175_000, "deleted"))
	a.expectEntries("18 19 new")
}

func TestManyPodsAtOnceFillTheSizeAndNeverPassIt(t *testing.T) {
	const maxSize = 150_000
	for seed := range uint64(5) {
		a, random := newTestArchive(t), rand.New(rand.NewPCG(seed, 0))
		for i := range 15 {
			a.add(fmt.Sprintf("old-%02d", i), 9*aDay-time.Duration(i)*time.Minute)
		}
		archive, _ := a.retain(Limits{MaxSize: maxSize})
		archive.quota.keep = 2
		archive.quota.count()
		var pods sync.WaitGroup
		for i := range 8 * (seed + 1) {
			name, size := fmt.Sprint("new-", i), random.IntN(12_000)
			pods.Go(func() {
				err := savePod(archive, name, size, "deleted")
				if _, missing := os.Stat(a.pathOf(name)); (err == nil) != (missing == nil) || err != nil && !errors.Is(err, ErrFull) {
					t.Errorf("seed %d, %s: %v, %v", seed, name, err, missing)
				}
			})
		}
		pods.Wait()
		size, err := Size(t.Context(), a.dir)
		if q := archive.quota; err != nil || size > maxSize || size < maxSize-20_000 || q.used != size || q.drafts != 0 || len(q.charged) > 0 {
			t.Errorf("seed %d: %d bytes, %v; counted %d, and %d of drafts", seed, size, err, q.used, q.drafts)
		}
	}
}
