package test

import (
	"bufio"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"podsweep/internal/testkit/testscene"
	"podsweep/internal/testkit/testtool"
)

var update = flag.Bool("update", false, "rewrite the outputs in the manual's console blocks")

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(yaml|console)\n(.*?)^```$")
	namedFile   = regexp.MustCompile(`^# ([\w/-]+\.yaml)\n`)
	prompt      = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	// What differs from run to run: times, UIDs, and the server's port.
	varying = regexp.MustCompile(`\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?|\d\d:\d\d:\d\d|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|127\.0\.0\.1:\d+|durationSeconds\W+[\d.]+`)
)

// Each page starts on a fresh scene, beside a copy of manifests/. A yaml block whose
// first line is "# NAME.yaml" is saved there. Each command of a console block runs
// at a terminal, and must print what follows it; a line "..." stands for any lines.
func TestTheManualShowsWhatTheCommandsPrint(t *testing.T) {
	cluster := ownCluster(t)
	scene, err := testscene.Start(t.Context(), cluster)
	if err != nil {
		t.Fatal(err)
	}
	defer scene.Close()
	for _, path := range append(must(filepath.Glob("../docs/*.md")), "../README.md") {
		content := string(must(os.ReadFile(path)))
		if !strings.Contains(content, "```console") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			w := &world{T: t, cluster: cluster, dir: t.TempDir()}
			w.check(scene.Reset(t.Context()))
			w.check(os.CopyFS(w.path("manifests"), os.DirFS("../manifests")))
			w.env = testtool.CleanEnvironment(w.dir, "KUBECONFIG="+scene.Kubeconfig, "NO_COLOR=1", "TERM=xterm",
				"PATH="+strings.Join([]string{filepath.Dir(binary), filepath.Dir(cluster.Kubectl), os.Getenv("PATH")}, ":"))
			if shown := fencedBlock.ReplaceAllStringFunc(content, w.followBlock); *update {
				w.check(os.WriteFile(path, []byte(shown), 0o600))
			}
		})
	}
}

// followBlock does what a reader would, and returns the block as it should be.
func (w *world) followBlock(block string) string {
	parts := fencedBlock.FindStringSubmatch(block)
	if parts[1] == "yaml" {
		if name := namedFile.FindStringSubmatch(parts[2]); name != nil {
			w.write(name[1], parts[2])
		}
		return block
	}
	shown, outputs := "```console\n", prompt.Split(parts[2], -1)
	for i, command := range prompt.FindAllStringSubmatch(parts[2], -1) {
		want, got := outputs[i+1], w.typeAtTerminal(command[1])
		if !showsOutput(want, got) {
			if want = got; !*update {
				w.Errorf("%s\nprints:\n%s\nbut the page shows:\n%s\nTo rewrite it: go test ./test -run TestTheManual -update", command[1], got, outputs[i+1])
			}
		}
		shown += command[0] + want
	}
	return shown + "```"
}

func showsOutput(shown, printed string) bool {
	pattern := regexp.QuoteMeta(varying.ReplaceAllString(shown, "*"))
	pattern = regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`).ReplaceAllLiteralString(pattern, `(?:.*\n)*`)
	return regexp.MustCompile(`^` + pattern + `$`).MatchString(varying.ReplaceAllString(printed, "*"))
}

// typeAtTerminal answers yes to a question, and returns the lines that stay on the screen.
func (w *world) typeAtTerminal(line string) string {
	command := exec.CommandContext(w.Context(), "bash", "-c", line)
	command.Dir, command.Env = w.dir, w.env
	terminal := must(pty.StartWithSize(command, &pty.Winsize{Rows: 24, Cols: 110}))
	defer terminal.Close()
	var sent strings.Builder
	// Reading ends with an error once the program has gone.
	for output, err := bufio.NewReader(terminal), error(nil); err == nil; {
		var part string
		part, err = output.ReadString(' ')
		if sent.WriteString(part); strings.HasSuffix(part, "[y/N] ") {
			must(terminal.WriteString("y\n"))
		}
	}
	// A page may show a command that fails; its output says so.
	_ = command.Wait()
	return regexp.MustCompile(`(?m) +$`).ReplaceAllString(strings.Join(onScreen(sent.String()), "\n"), "")
}
