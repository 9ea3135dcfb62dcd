package config

import (
	"strings"
	"testing"
	"time"
)

func TestGoodArchiveSettings(t *testing.T) {
	type limits struct {
		retention time.Duration
		size      int64
		skip      time.Duration
	}
	for line, want := range map[string]limits{
		"": {}, "PODSWEEP_ARCHIVE_RETENTION= PODSWEEP_ARCHIVE_MAX_SIZE= PODSWEEP_ARCHIVE_SKIP_LOGS_AFTER=": {},
		"--archive-retention off --archive-max-size Off --archive-skip-logs-after off": {},
		"--archive-max-size 8Gi": {size: 8 << 30}, "--archive-max-size 8G": {size: 8e9}, "PODSWEEP_ARCHIVE_MAX_SIZE=1.5Mi": {size: 3 << 19},
		"PODSWEEP_ARCHIVE_RETENTION=24h PODSWEEP_ARCHIVE_SKIP_LOGS_AFTER=5m": {retention: 24 * time.Hour, skip: 5 * time.Minute},
		"PODSWEEP_ARCHIVE_RETENTION=30d --archive-retention=":                {},
		"--archive-retention 1d --archive-retention 2d":                      {retention: 48 * time.Hour},
		"--archive-skip-logs-after 1h --archive-skip-logs-after off":         {},
	} {
		t.Run(line, func(t *testing.T) {
			s, err := load(t, "--archive-dir a "+line)
			if got := (limits{s.ArchiveRetention, s.ArchiveMaxSize, s.ArchiveSkipLogsAfter}); err != nil || got != want {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestBadArchiveSettings(t *testing.T) {
	const size, retention, skip = " --archive-max-size=", " --archive-retention=", " --archive-skip-logs-after="
	for want, lines := range map[string][]string{
		"not a size with a unit": {size + "8", size + "8GB", size + "8GiB", size + "8g", size + "8K", size + "500m", size + "1e9", size + "80%"},
		"leaves no room":         {size + "0", size + "0Gi", size + "-8Gi"},
		"larger than any disk":   {size + "99999999Pi"},
		"under a day":            {retention + "0s", retention + "0d", retention + "23h59m", retention + "6m"},
		"has no unit":            {retention + "0", retention + "30", skip + "0"},
		"not a duration":         {retention + "-30d", retention + "1.5d", skip + "-1h"},
		"only restarting":        {skip + "0s"},
		"would hide":             {"PODSWEEP_ARCHIVE_MAX_SIZE=8Gi" + size},
		"is given twice": {
			retention + "30d" + retention + "3d", retention + "off" + retention + "30d", retention + "bad" + retention + "30d",
			size + "8Gi" + size + "8Mi", size + "8Gi" + size + "off", size + "off" + size + "8Gi", skip + "1d" + skip + "1h",
		},
		"set PODSWEEP_ARCHIVE_DIR": {"PODSWEEP_ARCHIVE_DIR=" + size + "8Gi", "PODSWEEP_ARCHIVE_DIR=" + retention + "1d", "PODSWEEP_ARCHIVE_DIR=" + skip + "1h"},
	} {
		for _, line := range lines {
			t.Run(line, func(t *testing.T) {
				if _, err := load(t, "PODSWEEP_ARCHIVE_DIR=a "+line); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			})
		}
	}
}
