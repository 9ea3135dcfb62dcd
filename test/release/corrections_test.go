package release

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	corev1 "k8s.io/api/core/v1"
)

const howToCorrect = `%d verdicts differ from the pinned ones. To see the pods and rules of one set: -run 'TestVerdicts/%s/^SET$'.
Unless the pinned verdict is wrong, fix the code. If it is wrong, check every line below, and add
a section to the end of test/release/%s:

-- a-name-for-the-correction --
# Why the pinned verdicts are wrong.
%s`

func verdictID(s ruleSet, pod *corev1.Pod, way string) string {
	return s.Name + " " + pod.Name + " " + way
}

// applyCorrections replaces the release's wrong verdicts, in the order of the
// file. A corrected verdict is pinned like any other.
func applyCorrections(t *testing.T, r release, batches []batch) {
	t.Helper()
	pinned := map[string]*string{}
	for _, b := range batches {
		for _, s := range b.Sets {
			for way, verdicts := range s.Verdicts {
				for i := range verdicts {
					pinned[verdictID(s, b.Pods[i], way)] = &verdicts[i]
				}
			}
		}
	}
	for _, correction := range txtar.Parse(r.read("corrections.txtar")).Files {
		if !strings.HasPrefix(string(correction.Data), "# ") {
			t.Errorf("correction %s gives no reason; start it with a line such as \"# Why.\"", correction.Name)
		}
		for line := range strings.Lines(string(correction.Data)) {
			if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
				continue
			}
			id, change, _ := strings.Cut(line, ": ")
			wrong, right, ok := strings.Cut(change, " => ")
			switch verdict := pinned[id]; {
			case !ok || verdict == nil:
				t.Errorf("correction %s: %q names no pinned verdict; write SET POD WAY: OLD => NEW", correction.Name, line)
			case *verdict != wrong:
				t.Errorf("correction %s: %q must start from the pinned verdict, which is %q", correction.Name, line, *verdict)
			default:
				*verdict = right
			}
		}
	}
}
