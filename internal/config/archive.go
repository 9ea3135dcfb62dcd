package config

import (
	"errors"
	"math"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"podsweep/internal/archive"
	"podsweep/internal/duration"
)

// urlScheme also fits a URL that a path function has left with one slash. A
// single letter is a drive.
var urlScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+:/+`)

// asArchiveDir refuses a URL, which would become a local directory that is lost
// with the pod. It shows only the scheme, because the rest may hold a secret.
func asArchiveDir(s string) (string, error) {
	if scheme := urlScheme.FindString(s); scheme != "" {
		return "", invalidValue(scheme+"...", "is a URL, but the archive is a directory; mount a volume or the bucket and give its path, "+
			"or copy the directory there after each run (for a local directory of this name, start with ./)")
	}
	return s, nil
}

// withArchive refuses a setting of the archive if there is none: whoever set it
// expects that logs are saved.
func withArchive[T comparable](s *Settings, parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		var off T
		value, err := parse(text)
		if err == nil && value != off && s.ArchiveDir == "" {
			return off, errors.New("there is no archive, so pods would be removed without one; set PODSWEEP_ARCHIVE_DIR, or leave this setting out")
		}
		return value, err
	}
}

func isOff(s string) bool { return strings.EqualFold(s, "off") || strings.EqualFold(s, "unlimited") }

func asRetention(s string) (time.Duration, error) {
	if isOff(s) {
		return 0, nil
	}
	d, err := duration.Parse(s)
	if err == nil && d < archive.MinAge {
		err = invalidValue(s, "is under a day, and no entry is deleted that soon; write 1d or more, or off (m means minutes)")
	}
	return d, err
}

func asDowntime(s string) (time.Duration, error) {
	if isOff(s) {
		return 0, nil
	}
	d, err := duration.Parse(s)
	if err == nil && d == 0 {
		err = invalidValue(s, "would give up the logs of a node that is only restarting; write a longer time, such as 6h, or off")
	}
	return d, err
}

// sizeWithUnit leaves out the quantities that are mistakes for a disk: 500m is half a byte.
var sizeWithUnit = regexp.MustCompile(`^\d+(\.\d+)?([KMGTP]i|[kMGTP])$`)

func asSize(s string) (int64, error) {
	if isOff(s) {
		return 0, nil
	}
	const noSize = "is not a size with a unit; write it as for a volume claim, such as 500Mi, 8Gi or 8G, or off"
	// Parsing 1e-999999999 would take hours.
	if strings.ContainsAny(s, "eE") {
		return 0, invalidValue(s, noSize)
	}
	size, err := resource.ParseQuantity(s)
	switch {
	case err == nil && size.Sign() <= 0:
		return 0, invalidValue(s, "leaves no room for any pod; write a size such as 8Gi, or off")
	case err != nil || !sizeWithUnit.MatchString(s):
		return 0, invalidValue(s, noSize)
	case size.CmpInt64(math.MaxInt64/2) > 0:
		return 0, invalidValue(s, "is larger than any disk; for no limit, write off")
	}
	return size.Value(), nil
}
