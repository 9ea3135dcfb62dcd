package cli

import (
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

func TestAJobThatIsNotArchivedGetsOneError(t *testing.T) {
	withArchivedJobs(t)
	for _, line := range []string{"logs job/absent", "explain job/absent -f rules.yaml --from archive"} {
		status, _, stderr := execute(t.Context(), line, nil, terminal.Screen{})
		if status != 1 || !strings.Contains(stderr, `the archive has no Job "absent"`) || strings.Contains(stderr, `no pod "absent"`) {
			t.Errorf("%s: got status %d and %q", line, status, stderr)
		}
	}
	// What is said of a pod that the namespace job does have still helps.
	expectAll(t, commandCase{"logs job/lone --uid 7", 1, "", "no archived pod|has the UID"})
}
