package test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"

	"github.com/google/go-cmp/cmp"

	"podsweep/internal/testkit/testtool"
)

// A process is one run of a program.
type process struct {
	*exec.Cmd
	w              *world
	stdout, stderr bytes.Buffer
}

// command prepares a program with the world's kubeconfig and rules.
func (w *world) command(program string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(w.Context(), program, args...), w: w}
	p.Dir, p.Stdout, p.Stderr = w.dir, &p.stdout, &p.stderr
	p.Env = append(testtool.CleanEnvironment(w.dir, "KUBECONFIG="+w.path("kubeconfig"), "PODSWEEP_RULES=rules.yaml"), w.env...)
	if program != w.binary {
		// kubectl, Helm and kustomize take most of the tests' CPU, and are too brief to need much collecting.
		p.Env = append(p.Env, "GOGC=800")
	}
	return p
}

func (w *world) start(args ...string) *process {
	p := w.command(w.binary, args...)
	w.check(p.Start())
	return p
}

// podsweep runs the binary, and checks its exit status.
func (w *world) podsweep(status int, args ...string) *process {
	w.Helper()
	return w.command(w.binary, args...).exits(status)
}

// sweep runs "run -o json".
func (w *world) sweep(status int, args ...string) *process {
	w.Helper()
	return w.podsweep(status, append([]string{"run", "-o", "json"}, args...)...)
}

// kubectl acts as the administrator.
func (w *world) kubectl(input string, args ...string) string {
	w.Helper()
	args = append([]string{"--kubeconfig", w.cluster.Kubeconfig, "-n", w.namespace}, args...)
	return w.command(w.cluster.Kubectl, args...).reading(input).exits(0).stdout.String()
}

// create makes an object, and returns its UID.
func (w *world) create(manifest string) string {
	w.Helper()
	// The marker keeps kubectl from taking a flow mapping for JSON.
	return w.kubectl("---\n"+manifest, "create", "-f", "-", "-o", "jsonpath={.metadata.uid}")
}

func (w *world) tool(name string, args ...string) *process {
	w.Helper()
	path, err := testtool.Find(name)
	w.check(err)
	return w.command(path, args...)
}

func (p *process) reading(input string) *process {
	p.Stdin = strings.NewReader(input)
	return p
}

// exits starts the process if need be, and waits for it.
func (p *process) exits(status int) *process {
	p.w.Helper()
	if p.Process == nil {
		p.w.check(p.Start())
	}
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != status {
		p.w.Fatalf("%v: exit status %d, want %d\n%.3000s\n%.3000s", p.Args[1:], got, status, &p.stdout, &p.stderr)
	}
	return p
}

func (p *process) output() string { return p.stdout.String() + p.stderr.String() }

func (p *process) says(parts ...string) *process {
	p.w.Helper()
	for _, part := range parts {
		if !strings.Contains(p.output(), part) {
			p.w.Errorf("%v does not say %q:\n%.4000s", p.Args[1:], part, p.output())
		}
	}
	return p
}

func (p *process) neverSays(parts ...string) *process {
	p.w.Helper()
	for _, part := range parts {
		if strings.Contains(p.output(), part) {
			p.w.Errorf("%v says %q:\n%.4000q", p.Args[1:], part, p.output())
		}
	}
	return p
}

type reportedPod struct {
	Namespace, Name, UID, Rule, Outcome, Reason string
	Was                                         *struct{ Rule, Outcome, Reason string }
}

type report struct {
	Summary struct {
		Mode              string
		Success           bool
		Errors            []string
		Scanned           int
		Outcomes, Rules   map[string]int
		NamespacesLeftOut []struct{ Namespace, Reason string }
	}
	Pods []reportedPod
}

func (p *process) report() (r report) {
	p.w.Helper()
	if err := json.Unmarshal(p.stdout.Bytes(), &r); err != nil {
		p.w.Fatalf("%v in:\n%s", err, p.output())
	}
	if r.Summary.Success != p.ProcessState.Success() {
		p.w.Errorf("the report's success is %t, but the run ended with %s", r.Summary.Success, p.ProcessState)
	}
	return r
}

// outcomes maps a pod's name to its outcome.
type outcomes map[string]string

func (p *process) outcomes() outcomes {
	p.w.Helper()
	got := outcomes{}
	for _, pod := range p.report().Pods {
		got[pod.Name] = pod.Outcome
	}
	return got
}

func (p *process) reports(want outcomes) *process {
	p.w.Helper()
	if diff := cmp.Diff(want, p.outcomes()); diff != "" {
		p.w.Errorf("outcomes (-want +got):\n%s\n%.4000s", diff, p.output())
	}
	return p
}

// counts maps an outcome to how many pods have it.
type counts map[string]int

func (p *process) counts(want counts) *process {
	p.w.Helper()
	r, got := p.report(), counts{}
	for _, pod := range r.Pods {
		got[pod.Outcome]++
	}
	for outcome, n := range r.Summary.Outcomes {
		if n != got[outcome] {
			p.w.Errorf("the summary has %d %s, and the list %d", n, outcome, got[outcome])
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.w.Errorf("counts (-want +got):\n%s\n%.4000s", diff, p.output())
	}
	return p
}
