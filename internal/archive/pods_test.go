package archive

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestPodsAreInOrderAcrossBlocks(t *testing.T) {
	const count = 500
	var pods Pods
	// Each pod comes twice, as if someone had copied its entry.
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(2 * count) {
		record := Record{ArchivedAt: time.Unix(int64(1+i/6), 0), Name: fmt.Sprintf("%04d", i/2), Reason: strings.Repeat("x", 4000)}
		if i/2%7 == 0 {
			record.Outcome = "deleted"
		}
		if err := pods.add(Pod{Record: record}); err != nil {
			t.Fatal(err)
		}
	}
	pods.endBlock()
	for range 2 {
		n := 0
		for pod := range pods.All() {
			if pod.Name != fmt.Sprintf("%04d", n) || (pod.Outcome != "") != (n%7 == 0) {
				t.Fatalf("pod %d is %s, with the outcome %q", n, pod.Name, pod.Outcome)
			}
			n++
		}
		if n != count || len(pods.blocks) < 3 {
			t.Errorf("%d pods in %d blocks", n, len(pods.blocks))
		}
	}
}
