package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"podsweep/internal/archive"
	"podsweep/internal/testkit/testpod"
	"podsweep/internal/testkit/testtool"
)

// The bounds of history: its peak memory, and its time over that for a tenth of the entries.
const historyMiB, historyGrowth = 96, 11

// history lists a large archive amid ten runs on one of a tenth of its size.
func (b *bench) history() error {
	count := 10 * scaled(10_000)
	fmt.Printf("\n| history of %d entries | Wall s | CPU s | Peak MiB | Wall / that of %d | Within %d MiB | Median within %d times |\n", count, count/10, historyMiB, historyGrowth)
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	for _, form := range []string{"old", "new"} {
		large, small := filepath.Join(b.cluster.Dir, "large"), filepath.Join(b.cluster.Dir, "small")
		if err := errors.Join(b.writeArchive(large, count, form == "old"), b.writeArchive(small, count/10, form == "old")); err != nil {
			return err
		}
		for _, format := range []string{"table", "json"} {
			if err := b.historyRow(form+" entries, "+format, format, large, small); err != nil {
				return err
			}
		}
		if err := errors.Join(os.RemoveAll(large), os.RemoveAll(small)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) historyRow(name, format, large, small string) error {
	tenths := slices.Repeat([]string{small}, 5)
	var samples []sample
	var growth []float64
	for round := range min(*rounds, 3) {
		var smallWall float64
		for _, dir := range slices.Concat(tenths, []string{large}, tenths) {
			s, err := b.sample(0, b.podsweep, "history", "--archive-dir", dir, "-o", format)
			if err != nil {
				return err
			}
			if dir == large {
				samples = append(samples, s)
			} else {
				smallWall += s.wall / 10
			}
		}
		growth = append(growth, samples[round].wall/smallWall)
		log.Printf("round %d, %s: %.2f s", round+1, name, samples[round].wall)
	}
	slices.Sort(growth)
	peaks := values(samples, mib)
	fmt.Printf("| %s | %s | %s | %s | %s | %s | %s |\n", name, spread(values(samples, wall), 2), spread(values(samples, cpu), 2), spread(peaks, 0),
		spread(growth, 1), yesOrNo(slices.Max(peaks) <= historyMiB), yesOrNo(growth[len(growth)/2] <= historyGrowth))
	return nil
}

// writeArchive gives each entry a long name and a reason of its own, at a random
// time in a year. An old record does not name its pod, so the manifest is read too.
func (b *bench) writeArchive(dir string, count int, old bool) error {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		job := fmt.Sprintf("nightly-export-of-the-billing-data-%016x", random.Uint64())
		pod := testpod.Failed(fmt.Sprintf("%s-%06d", job, i), testpod.Day).In(fmt.Sprint("team-", i%20))
		record := archive.Record{
			Version: 1, ArchivedAt: time.Now().UTC().Add(-time.Duration(random.Int64N(int64(365 * testpod.Day)))).Truncate(time.Second),
			Rule: "orphans", Reason: "Failed, its owner Job " + job + " is gone, age 3d, past 1d", MissingLogs: map[string]string{},
		}
		if !old {
			record.Namespace, record.Name, record.UID = pod.Namespace, pod.Name, string(pod.UID)
			record.Outcome, record.OutcomeAt = "deleted", record.ArchivedAt
		}
		entry := filepath.Join(dir, pod.Namespace, pod.Name+"-"+string(pod.UID))
		if err := errors.Join(os.MkdirAll(entry, 0o700), writeJSON(entry, "pod.json", pod.Pod), writeJSON(entry, "archive.json", record), b.ctx.Err()); err != nil {
			return err
		}
	}
	// The disk must be idle when the timing starts.
	syscall.Sync()
	// This fills the page cache. And a run that skipped the entries would be fast too.
	command := exec.CommandContext(b.ctx, b.podsweep, "history", "--archive-dir", dir, "-o", "json")
	command.Env = testtool.CleanEnvironment(b.cluster.Dir)
	output, err := command.Output()
	if listed := bytes.Count(output, []byte(`"uid":`)); err == nil && listed != count {
		err = fmt.Errorf("history lists %d of %d entries", listed, count)
	}
	return err
}

func writeJSON[T any](dir, name string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), data, 0o600)
}
