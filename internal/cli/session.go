package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"podsweep/internal/config"
	"podsweep/internal/duration"
	"podsweep/internal/report"
	"podsweep/internal/terminal"
	"podsweep/internal/text"
	"podsweep/rules"
	"podsweep/sweep"
)

// A session is one command's settings, rules and outputs.
type session struct {
	*config.Settings
	set     *rules.Set
	version string

	stdin    *standardInput
	screen   terminal.Screen
	progress *terminal.Progress
	log      *slog.Logger
	// logsErrors is set if errors must be log records too, for a collector's sake.
	logsErrors bool
}

// newSession loads the settings and the rules. The session can report even if
// there is an error.
func newSession(command *cobra.Command) (*session, error) {
	settings, err := config.Load(command.Flags())
	stderr := terminal.Of(os.Stderr)
	s := &session{
		Settings: settings, version: command.Root().Version, stdin: &standardInput{ctx: command.Context()},
		screen: terminal.Of(os.Stdout), progress: terminal.NewProgress(os.Stderr, stderr),
	}
	format := cmp.Or(s.LogFormat, "json")
	if s.LogFormat == "" && stderr.IsTerminal() {
		format = "text"
	}
	s.logsErrors = s.LogFormat == "json" || format == "json" && command.Name() == "run"
	s.log = report.NewLogger(s.progress, format, s.LogLevel, stderr.IsTerminal())
	klog.SetSlogLogger(s.log)
	if err != nil {
		return s, err
	}
	s.set, err = s.loadRules(s.Rules)
	return s, err
}

func (s *session) loadRules(path string) (*rules.Set, error) {
	if err := s.stdin.claim(path); err != nil {
		return nil, err
	}
	set, err := s.LoadRules(path, s.stdin, s.log)
	if err == nil {
		for _, warning := range set.Warnings() {
			s.log.Warn(warning)
		}
	}
	return set, err
}

// connect also settles which namespace is meant if none was given.
func (s *session) connect() (*sweep.Cluster, error) {
	cluster, namespace, err := s.Cluster()
	if err != nil {
		return nil, err
	}
	if len(s.Namespaces) == 0 && !s.ManyNamespaces() {
		s.Namespaces = []string{namespace}
	}
	cluster.UserAgent = "podsweep/" + s.version
	return sweep.Connect(cluster, sweep.Limits{Rate: s.Rate, Concurrency: s.Concurrency, PageSize: s.PageSize})
}

func (s *session) options() sweep.Options {
	return sweep.Options{
		Namespaces: s.Namespaces, AllNamespaces: s.AllNamespaces, NamespaceSelector: s.NamespaceSelector,
		ExcludeNamespaces: s.ExcludeNamespaces, MaxDeletes: s.MaxDeletes, AbortAbove: s.AbortAbove,
		Self: config.OwnPod(), ArchiveDir: s.ArchiveDir, Events: s.Events, Log: s.log,
		OnScan: func(scanned, total int) { s.progress.Update("Scanning", scanned, total) },
	}
}

func (s *session) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("the time ran out (TIMEOUT is %s)", duration.Format(s.Timeout)))
}

// showErrors prints plain lines where it may, since editors and CI systems
// turn file:line:column into a link.
func (s *session) showErrors(err error) {
	for _, line := range text.Lines(err) {
		if s.logsErrors {
			s.log.Error(line)
		} else {
			fmt.Fprintln(s.progress, line)
		}
	}
}

// fail shows an error, and returns the exit that ends the command.
func (s *session) fail(status int, err error) error {
	s.progress.Clear()
	s.showErrors(err)
	if s.stdin.ctx.Err() != nil {
		status = exitFailed
	}
	return exit(status)
}

// A printable is a result that has both forms of output.
type printable interface {
	WriteJSON(io.Writer) error
	WriteTable(io.Writer, terminal.Screen) error
}

func (s *session) print(result printable) error {
	s.progress.Clear()
	var err error
	switch s.Output {
	case "json":
		err = result.WriteJSON(os.Stdout)
	case "none":
	default:
		err = result.WriteTable(os.Stdout, s.screen)
	}
	if err != nil {
		return s.fail(exitFailed, fmt.Errorf("cannot write the report: %w", err))
	}
	return nil
}

// conclude reports a plan or a run. With bad input there is no table to show,
// but a program still gets its JSON.
func (s *session) conclude(r report.Report, badInput bool) error {
	if badInput && s.Output != "json" {
		s.Output = "none"
	}
	if err := s.print(r); err != nil {
		return errors.Join(err, s.fail(exitFailed, r.Err))
	}
	switch {
	case badInput:
		return s.fail(exitUsage, r.Err)
	case !r.Succeeded():
		return s.fail(exitFailed, r.Err)
	}
	return nil
}
