package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"podsweep/internal/archive"
	"podsweep/internal/duration"
	"podsweep/internal/report"
	"podsweep/internal/text"
)

func historyCommand(streams Streams) *cobra.Command {
	var pod podName
	var since sinceFlag
	settings := archiveSettings()
	settings["output"] = "table, json or none (default table)"
	command := &cobra.Command{
		Use:   "history [POD-GLOB]",
		Short: "List the archived pods: when they were removed, and why",
		Long: `List the pods in the archive, oldest first, with the rule, the reason and the
outcome of each removal. It needs no cluster and no rules.`,
		Example: `  # Where did my pod go?
  podsweep history 'automation-job-4711-*' --archive-dir /archive

  # What went from one namespace in the last day?
  podsweep history -n awx --since 1d --archive-dir /archive`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			var ok bool
			if pod, ok = parsePodName(args[0]); !ok || len(args) > 1 {
				return errors.New("history takes at most one NAME or NAMESPACE/NAME; put a glob in quotes, as in 'build-*', or the shell replaces it")
			}
			if !pod.isValidGlob() {
				return fmt.Errorf("%s is not a glob; write a name with *, ? or [a-z]", text.Quote(args[0]))
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			a, namespaces, err := settings.open(command, streams)
			if err != nil {
				return a.out.fail(exitUsage, err)
			}
			defer a.Close()
			q := pod.query(namespaces)
			q.Since = since.Time
			a.out.progress.Start("Reading the archive")
			pods, incomplete, err := a.find(ctx, q)
			if err != nil {
				return a.out.fail(exitFailed, err)
			}
			// An incomplete entry has no time.
			if len(incomplete) > 0 && since.IsZero() {
				a.out.note(ctx, slog.LevelInfo, fmt.Sprintf("Not listed: %s whose entry is incomplete, such as %s",
					text.Count(len(incomplete), "pod"), incomplete[0]))
			}
			if pods.IsEmpty() {
				a.out.note(ctx, slog.LevelInfo, a.whyEmpty(q))
			}
			return a.out.print(report.History{Pods: pods.All(), Dir: a.dir})
		},
	}
	command.Flags().Var(&since, "since", "only the pods archived within this time, such as 2h or 7d, or since 2026-01-02 (midnight UTC) or 2026-01-02T15:04:05Z")
	return settings.showOnly(command)
}

func (a openArchive) whyEmpty(q archive.Query) string {
	if !a.HasEntries() {
		return "Found no archived pod in " + a.dir + ". Check the path; a dry run archives nothing."
	}
	line := "Found no archived pod"
	if q.Name != "" {
		line += " named " + text.Quote(q.Name)
	}
	line += inNamespaces(q)
	if !q.Since.IsZero() {
		line += " since " + q.Since.UTC().Format(time.RFC3339)
	}
	if q.Name != "" && !(podName{name: q.Name}).isGlob() {
		line += ". For a part of a name, write " + shellWord("*"+q.Name+"*")
	}
	return line + "."
}

// A sinceFlag is a time, or an age.
type sinceFlag struct{ timeFlag }

func (f *sinceFlag) Set(value string) error {
	age, err := duration.Parse(value)
	if err == nil {
		f.Time = time.Now().Add(-age)
		return nil
	}
	// --at counts forward after a plus sign, but nothing is archived in the future.
	if strings.HasPrefix(strings.TrimSpace(value), "+") || f.timeFlag.Set(value) != nil {
		return fmt.Errorf("%w; or write a time, such as 2026-01-02 or 2026-01-02T15:04:05Z", err)
	}
	return nil
}
