package duration

import (
	"strings"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0s": 0, "90s": 90 * time.Second, "1h30m": 90 * time.Minute, "7d": 168 * time.Hour, "2w1d": 360 * time.Hour, "250ms": time.Second / 4,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"0": "no unit", "3600": "no unit", "": "not a duration", "-1h": "not a duration", "1.5h": "whole numbers", "1 h": "no spaces",
		"30m1h": "largest first", "1M": "m means minutes", "7D": "lower case", "9999999w": "290 years",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1h30m", "0s", "292y", "106751d23h", "9223372036854ms", "1.5h"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(Format(d)); d < 0 || again != d || err != nil {
			t.Errorf("%q is %s, which reads back as %s, %v", text, d, again, err)
		}
	})
}
