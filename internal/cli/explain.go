package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podsweep/internal/report"
	"podsweep/sweep"
)

func explainCommand(streams Streams) *cobra.Command {
	var flags sourceFlags
	var all bool
	command := &cobra.Command{
		Use:   "explain POD",
		Short: "Show why one pod goes or stays, and when it becomes due",
		Example: `  # Why is this pod still there?
  podsweep explain automation-job-4711-x7k2p --presets awx -n awx

  # The same, from a dump
  podsweep explain automation-job-4711-x7k2p -f rules.yaml --from pods.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || slices.Contains(strings.Split(args[0], "/"), "") {
				return errors.New("explain takes one pod, as NAME or NAMESPACE/NAME")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			s, err := newSession(command, streams, interactive)
			if err != nil {
				return s.fail(exitUsage, err)
			}
			// kubectl prints pod/NAME, and the table namespace/NAME.
			name, scope := args[0], s.settings.Scope
			if first, rest, ok := strings.Cut(name, "/"); ok && (first == "pod" || first == "pods") {
				name = rest
			} else if ok {
				scope = scope.WithDefault(first)
			}
			source, opts, err := flags.open(s, scope)
			if err != nil {
				return s.fail(exitUsage, err)
			}
			ctx, cancel := s.withTimeout(command.Context())
			defer cancel()
			s.progress.Start("Scanning")
			explanation, err := scanSource(ctx, flags, func() (*sweep.Explanation, error) {
				return sweep.Explain(ctx, source, s.rules, name, opts)
			})
			if isBadDump(err) {
				return s.fail(exitUsage, err)
			} else if err != nil {
				return s.fail(exitFailed, err)
			}
			return s.print(report.Explanation{Explanation: explanation, All: all, Cluster: s.cluster})
		},
	}
	flags.addFlags(command.Flags())
	command.Flags().BoolVar(&all, "all", false, "also show the rules that are far from matching, and the guards that do not hold")
	return command
}
