package report

import (
	"slices"
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

func TestTheLastColumnWraps(t *testing.T) {
	for text, want := range map[string]string{
		"fits on one line":               "a  fits on one line\n",
		"the pod is job-4711-x7k2p, old": "a  the pod is\n   job-4711-x7k2p,\n   old\n",
		"see " + strings.Repeat("x", 20): "a  see\n   xxxxxxxxxxxxxxxx\n   xxxx\n",
		"see " + strings.Repeat("広", 10): "a  see\n   広広広広広広広広\n   広広\n",
	} {
		for screen, want := range map[terminal.Screen]string{{Width: 19}: want, {}: "a  " + text + "\n"} {
			var got strings.Builder
			if err := WriteColumns(&got, screen, slices.Values([][]string{{"a", text}})); err != nil || got.String() != want {
				t.Errorf("width %d: got %q, %v; want %q", screen.Width, got.String(), err, want)
			}
		}
	}
}

func TestWrappingFitsEveryWidthAndLosesNothing(t *testing.T) {
	text := "Failed - age 3d,  past 1d; x" + strings.Repeat("広い", 15) + " owner Job.batch/" + strings.Repeat("long-name", 6) + " is gone"
	for columns := 8; columns < 90; columns++ {
		lines := printer{Screen: terminal.Screen{Width: columns}}.wrap(text, 0)
		if slices.ContainsFunc(lines, func(line string) bool { return line == "" || width(line) > columns }) ||
			strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("width %d: %q", columns, lines)
		}
	}
}
