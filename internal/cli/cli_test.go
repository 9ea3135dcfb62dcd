package cli

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

const (
	oldFailures = "rules: [{name: old, phase: Failed, olderThan: 1d}]"
	failedPod   = "metadata: {name: build, namespace: ci, creationTimestamp: 2020-01-01T00:00:00Z}\nstatus: {phase: Failed}\n"
)

// isolate gives the test a directory with rules.yaml, and no cluster or setting.
func isolate(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PODSWEEP_") || strings.HasPrefix(name, "KUBERNETES_") {
			t.Setenv(name, "") // Restores it afterwards.
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("KUBECONFIG", "missing")
	if err := os.WriteFile("rules.yaml", []byte(oldFailures), 0o600); err != nil {
		t.Fatal(err)
	}
}

func execute(ctx context.Context, line string, stdin io.Reader, screen terminal.Screen) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	streams := Streams{In: stdin, Out: &out, Err: &errOut, OutScreen: screen, ErrScreen: screen}
	status = Main(ctx, strings.Fields("podsweep "+line), streams, "v1.2.3")
	return status, out.String(), errOut.String()
}

func TestCommandsUseTheStreamsTheyAreGiven(t *testing.T) {
	isolate(t)
	screen := terminal.Screen{Width: 80, Colour: true, Redraws: true}
	for _, c := range []struct {
		line, stdin string
		screen      terminal.Screen
		status      int
		// An empty text means that the stream must be empty.
		stdout, stderr string
	}{
		{line: "--version", stdout: "podsweep v1.2.3\n"},
		{line: "version", stdout: "podsweep v1.2.3\n"},
		{line: "version now", status: 2, stderr: "unknown command"},
		{line: "plan --help", stdout: "--against"},
		{line: "completion bash", stdout: "complete "},
		{line: "plna", status: 2, stderr: "unknown command"},
		{line: "presets", stdout: "\nawx "},
		{line: "presets awx", stdout: "rules:"},
		{line: "check -f -", stdin: oldFailures, stdout: "valid: 1 rule."},
		{line: "check -f -", stdin: "rules: 1", status: 2, stderr: "stdin:1:"},
		{line: "check -f - --log-format json", stdin: "rules: 1", status: 2, stderr: `"msg":"stdin:1:`},
		{line: "check -f - -o json", stdin: "rules: 1", status: 2, stdout: `"success": false`, stderr: "stdin:1:"},
		{line: "rbac -f rules.yaml", stdout: "namespace: default"},
		{line: "rbac -f rules.yaml -A", stdout: "kind: ClusterRole\n"},
		{line: "plan -f rules.yaml --from -", stdin: failedPod, stdout: "ci         build  would-delete"},
		{line: "plan -f rules.yaml --from - -n other", stdin: failedPod, stdout: "Scanned 0 pods"},
		{line: "plan -f rules.yaml --from - -o none", stdin: failedPod},
		{line: "plan -f rules.yaml --from -", stdin: failedPod, screen: screen, stdout: "\x1b[33mwould-delete: 1 pod", stderr: "Scanning"},
		{line: "plan -f rules.yaml --from -", stdin: "{", status: 2, stderr: "stdin:1:"},
		{line: "plan -f - --from -", stdin: oldFailures, status: 2, stderr: "only once"},
		{line: "plan -f rules.yaml -f rules.yaml", status: 2, stderr: "only once; put several files in a directory"},
		{line: "explain build -f rules.yaml --from -", stdin: failedPod, stdout: "Rule old (delete) matches"},
		{line: "run -f rules.yaml", status: 2, stderr: `"msg":"no cluster found`},
		{line: "run -f rules.yaml", screen: screen, status: 2, stderr: "level=ERROR msg=summary"},
		{line: "run -f rules.yaml -o json", status: 2, stdout: `"mode": "run"`, stderr: "no cluster found"},
	} {
		status, stdout, stderr := execute(t.Context(), c.line, strings.NewReader(c.stdin), c.screen)
		matches := func(got, want string) bool { return strings.Contains(got, want) && (want != "" || got == "") }
		if status != c.status || !matches(stdout, c.stdout) || !matches(stderr, c.stderr) {
			t.Errorf("%s: got status %d, stdout %q, stderr %q; want %d, %q, %q", c.line, status, stdout, stderr, c.status, c.stdout, c.stderr)
		}
	}
}

func TestASignalEndsTheWaitForStandardInput(t *testing.T) {
	isolate(t)
	ctx, cancel := context.WithCancel(t.Context())
	silent, writer := io.Pipe()
	defer writer.Close()
	go func() {
		// The write returns once the command is reading.
		_, _ = io.WriteString(writer, "rules:")
		cancel()
	}()
	if status, _, stderr := execute(ctx, "check -f -", silent, terminal.Screen{}); status != 1 || !strings.Contains(stderr, "canceled") {
		t.Errorf("got status %d, %q", status, stderr)
	}
}

func TestTheTimeOutEndsTheWaitForADump(t *testing.T) {
	isolate(t)
	for _, line := range []string{"plan --from -", "explain a --from -", "check -"} {
		silent, writer := io.Pipe()
		status, _, stderr := execute(t.Context(), line+" -f rules.yaml --timeout 20ms", silent, terminal.Screen{})
		if status != 1 || !strings.Contains(stderr, "PODSWEEP_TIMEOUT") {
			t.Errorf("%s: got status %d, %q", line, status, stderr)
		}
		_ = writer.Close()
	}
}

func TestLongTextFromAPodIsClipped(t *testing.T) {
	isolate(t)
	const file = "rules: [{name: a, phase: Failed, reason: x*, olderThan: 1d}, {name: b, action: report, labels: a, olderThan: 1d}]"
	if err := os.WriteFile("rules.yaml", []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	pods := strings.ReplaceAll(`
metadata:
  {name: a, uid: LONG, creationTimestamp: 2020-01-01T00:00:00Z, labels: {a: LONG}, annotations: {podsweep/expect: keep},
   finalizers: [LONG], ownerReferences: [{apiVersion: LONG/v1, kind: XLONG, name: LONG, controller: true}]}
status: {phase: Failed, reason: LONG}
---
metadata: {name: LONG, namespace: LONG, creationTimestamp: 2020-01-01T00:00:00Z, annotations: {podsweep/expect: delete}}
status: {phase: Failed, reason: LONG}
`, "LONG", strings.Repeat("x", 50_000))
	for _, line := range []string{"plan --from -", "explain a --from -", "check -"} {
		for _, format := range []string{"table", "json"} {
			status, stdout, stderr := execute(t.Context(), line+" -f rules.yaml -o "+format, strings.NewReader(pods), terminal.Screen{})
			if status != 0 || !strings.Contains(stdout, "xxx...") || strings.Contains(stdout+stderr, strings.Repeat("x", 2100)) {
				t.Errorf("%s, %s: got status %d, %d bytes, %.200q", line, format, status, len(stdout), stderr)
			}
		}
	}
}
