package cli

import (
	"os"
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

// The README's console block is replayed on a dump. A line of "..." stands for
// output that is left out.
func TestTheREADMEShowsRealOutput(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	readme, pods := read("../../README.md"), read("testdata/readme-pods.yaml")
	isolate(t)
	_, block, _ := strings.Cut(readme, "```console\n$ podsweep ")
	block, _, _ = strings.Cut(block, "```")
	steps := strings.Split(block, "$ podsweep ")
	if len(steps) != 4 || !strings.HasPrefix(steps[3], "run ") {
		t.Fatalf("want survey, draft, plan and run, but got %q", steps)
	}
	const from, at = " --from -", " --at 2026-03-02T00:00:00Z"
	// The run needs a cluster, and the demo covers it.
	for _, step := range steps[:3] {
		line, shown, _ := strings.Cut(step, "\n")
		line, file, redirected := strings.Cut(line, " > ")
		status, output, stderr := execute(t.Context(), line+from+at, strings.NewReader(pods), terminal.Screen{Width: 80})
		if status != 0 {
			t.Fatalf("%s: status %d: %s", line, status, stderr)
		}
		if redirected {
			if err := os.WriteFile(file, []byte(output), 0o600); err != nil {
				t.Fatal(err)
			}
			continue
		}
		output = strings.NewReplacer(from, "", at, "").Replace(output)
		rest := output
		var found bool
		for part := range strings.SplitSeq(strings.TrimSpace(shown)+"\n", "...\n") {
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Fatalf("the README shows:\n%s\nbut %s prints:\n%s", part, line, output)
			}
		}
	}
}
