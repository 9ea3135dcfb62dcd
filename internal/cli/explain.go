package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"podsweep/internal/archive"
	"podsweep/internal/report"
	"podsweep/sweep"
)

func explainCommand(streams Streams) *cobra.Command {
	var flags sourceFlags
	var all bool
	var pod podName
	command := &cobra.Command{
		Use:   "explain POD",
		Short: "Show why one pod goes or stays, and when it becomes due",
		Example: `  # Why is this pod still there?
  podsweep explain automation-job-4711-x7k2p --presets awx -n awx

  # The same, from a dump
  podsweep explain automation-job-4711-x7k2p -f rules.yaml --from pods.json

  # Where did it go?
  podsweep explain automation-job-4711-x7k2p -f rules.yaml --archive-dir /archive`,
		Args: func(_ *cobra.Command, args []string) error {
			ok := len(args) == 1
			if ok {
				pod, ok = parsePodName(args[0])
			}
			if !ok {
				return errors.New("explain takes one pod, as NAME or NAMESPACE/NAME")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := newSession(command, streams, interactive)
			if err != nil {
				return s.fail(exitUsage, s.suggestHistory(err))
			}
			name, scope := pod.name, s.settings.Scope
			if pod.namespace != "" {
				name, scope = pod.namespace+"/"+pod.name, scope.WithDefault(pod.namespace)
			}
			flags.explained = pod.name
			source, opts, err := flags.open(s, scope)
			if err != nil {
				return s.fail(exitUsage, s.suggestHistory(err))
			}
			ctx, cancel := s.withTimeout(command.Context())
			defer cancel()
			s.progress.Start("Scanning")
			explanation, err := scanSource(ctx, flags, func() (*sweep.Explanation, error) {
				return sweep.Explain(ctx, source, s.rules, name, opts)
			})
			switch {
			case errors.Is(err, sweep.ErrNoPod) && s.settings.ArchiveDir != "" && !pod.isGlob():
				entry, archiveErr := s.findArchived(ctx, command, pod.query(opts.Namespaces))
				if archiveErr != nil {
					return s.fail(exitFailed, errors.Join(err, archiveErr))
				}
				return s.print(entry)
			case isBadDump(err):
				return s.fail(exitUsage, err)
			case err != nil:
				return s.fail(exitFailed, err)
			}
			return s.print(report.Explanation{Explanation: explanation, All: all, Cluster: s.cluster})
		},
	}
	flags.addFlags(command.Flags())
	command.Flags().BoolVar(&all, "all", false, "also show the rules that are far from matching, and the guards that do not hold")
	return command
}

// suggestHistory is for a person who has only an archive, and no rules or cluster.
func (s *session) suggestHistory(err error) error {
	if s.settings.ArchiveDir == "" {
		return err
	}
	return errors.Join(err, errors.New(`for a pod that is gone, "history" needs only the archive`))
}

func (s *session) findArchived(ctx context.Context, command *cobra.Command, q archive.Query) (report.Archived, error) {
	a, err := s.openArchive(s.settings.ArchiveDir)
	if err != nil {
		return report.Archived{}, err
	}
	defer a.Close()
	pod, err := a.latest(ctx, q, "")
	logs := command.Root().DisplayName() + " logs " + shellWord(pod.Name) + " -n " + shellWord(pod.Namespace) + typedFlags(command.Flags(), "archive-dir")
	return report.Archived{Pod: pod, Dir: a.dir, LogsCommand: logs, Cluster: s.cluster}, err
}
