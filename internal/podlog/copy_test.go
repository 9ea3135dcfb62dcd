package podlog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"

	"podsweep/internal/testkit/testcluster"
)

const noSuchFile = `failed to try resolving symlinks in path "/var/log/pods/0.log": lstat /var/log/pods/0.log: no such file or directory`

type memorySpool struct{ bytes.Buffer }

func (s *memorySpool) Reset() error { s.Buffer.Reset(); return nil }

func (s *memorySpool) ReadAt(p []byte, at int64) (int, error) {
	return bytes.NewReader(s.Bytes()).ReadAt(p, at)
}

func logReply(output string, q Query) []byte {
	query := url.Values{"timestamps": {fmt.Sprint(q.Timestamps)}}
	if q.TailLines != AllLines {
		query.Set("tailLines", fmt.Sprint(q.TailLines))
	}
	return testcluster.LogReply(output, query)
}

// copyFrom copies a log from a kubelet that is told the number of each request, from 1.
func copyFrom(t *testing.T, growing bool, kubelet func(n int, q Query) []byte) (copied string, err error) {
	synctest.Test(t, func(t *testing.T) {
		spool, n := &memorySpool{}, 0
		err = Copy(t.Context(), func(q Query, consume func(io.Reader) error) error {
			n++
			return consume(bytes.NewReader(kubelet(n, q)))
		}, spool, growing)
		copied = spool.String()
	})
	return copied, err
}

var outputs = map[string]string{
	"empty": "", "one line": "a\n", "blank lines": "\n\n\n", "no newline": "first\nthe last line has no newline at its end",
	"equal lines":      strings.Repeat("again\n", 50),
	"binary":           "\x00\xff\r\n\x1b[0m\x80\n\x00",
	"long lines":       strings.Repeat(strings.Repeat("x", 40<<10)+"\n", 3),
	"only a long line": strings.Repeat("x", 70<<10),
	"own timestamps":   "2026-01-02T03:04:05Z a\n2026-01-02T03:04:06Z b\n",
	"like an error":    noSuchFile, "ends like an error": "a\nunable to retrieve container logs for x\n",
}

func TestAWholeLogIsCopiedByteForByte(t *testing.T) {
	for name, output := range outputs {
		for _, growing := range []bool{false, true} {
			for _, stamps := range []bool{true, false} {
				got, err := copyFrom(t, growing, func(_ int, q Query) []byte {
					q.Timestamps = q.Timestamps && stamps
					return logReply(output, q)
				})
				if cannotTell := !stamps && strings.Contains(name, "error"); !cannotTell && (err != nil || got != output) {
					t.Errorf("%s, growing %t, timestamps %t: %v, %.60q", name, growing, stamps, err, got)
				}
			}
		}
	}
}

// The faults that pass must end in a whole copy. The others may also end in an error.
func TestACutLogIsNeverTakenForWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, output := range outputs {
		whole := logReply(output, Query{TailLines: AllLines, Timestamps: true})
		cuts := []int{0, 1, 30, 31, 32}
		for at, b := range whole {
			if b == '\n' {
				cuts = append(cuts, at, at+1)
			}
		}
		for range 10 {
			cuts = append(cuts, random.IntN(len(whole)+1))
		}
		for _, at := range cuts {
			for fault, hits := range map[string]func(int, Query) bool{
				"the first read, which passes":  func(n int, _ Query) bool { return n == 1 },
				"the second read, which passes": func(n int, _ Query) bool { return n == 2 },
				"two reads, which passes":       func(n int, _ Query) bool { return n <= 2 },
				"each whole read":               func(_ int, q Query) bool { return q.TailLines == AllLines },
				"each read":                     func(int, Query) bool { return at > 0 },
			} {
				for _, ending := range []string{"", `failed to read log file "/var/log/pods/0.log": input/output error`} {
					got, err := copyFrom(t, false, func(n int, q Query) []byte {
						reply := logReply(output, q)
						if hits(n, q) && at < len(reply) {
							return append(reply[:at], ending...)
						}
						return reply
					})
					if err == nil && got != output || err != nil && strings.HasSuffix(fault, "passes") || errors.Is(err, ErrNoLog) {
						t.Fatalf("%s, cut at %d in %s, then %q: %v, %.60q", name, at, fault, ending, err, got)
					}
				}
			}
		}
	}
}

func TestErrorTextIsNeverALog(t *testing.T) {
	for text, gone := range map[string]bool{
		noSuchFile: true, "unable to retrieve container logs for containerd://1": true,
		`failed to open log file "/0.log": open /0.log: no such file or directory`: true,
		`failed to open log file "/0.log": open /0.log: too many open files`:       false,
		"words that no kubelet has sent yet":                                       false,
	} {
		for _, growing := range []bool{false, true} {
			_, err := copyFrom(t, growing, func(int, Query) []byte { return []byte(text) })
			if err == nil || errors.Is(err, ErrNoLog) != gone {
				t.Errorf("%s: %v", text, err)
			}
		}
	}
}

func TestARunningContainersLogIsCopied(t *testing.T) {
	lines := func(n int) string { return strings.Repeat("again\n", 10*n) }
	for name, kubelet := range map[string]func(int, Query) []byte{
		"grows":             func(n int, q Query) []byte { return logReply(lines(n), q) },
		"starts empty":      func(n int, q Query) []byte { return logReply(lines(n-1), q) },
		"grows in one line": func(n int, q Query) []byte { return logReply("again\n"+strings.Repeat(".", 20000+n), q) },
		"grows in long lines": func(n int, q Query) []byte {
			return logReply("again\n"+strings.Repeat(strings.Repeat("x", 20000)+"\n", n), q)
		},
		"rotates at each read": func(n int, q Query) []byte {
			if q.TailLines == AllLines {
				q.TailLines = 5
			}
			return logReply(lines(n), q)
		},
	} {
		if got, err := copyFrom(t, true, kubelet); err != nil || !strings.HasPrefix(got, "again\n") {
			t.Errorf("%s: %v, %.60q", name, err, got)
		}
	}
	_, err := copyFrom(t, true, func(n int, q Query) []byte {
		if q.TailLines == AllLines {
			return logReply("again\n", q)
		}
		return logReply(lines(n), q)
	})
	if !errors.Is(err, errCut) {
		t.Errorf("a cut log gave %v", err)
	}
}
