package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"podsweep/internal/report"
	"podsweep/rules"
	"podsweep/sweep"
)

func planCommand(streams Streams) *cobra.Command {
	var flags planFlags
	command := &cobra.Command{
		Use:   "plan",
		Short: "Show what run would do, and change nothing",
		Example: `  # Try presets on a namespace
  podsweep plan --presets awx,airflow,argo -n ci

  # See what will be due in two days
  podsweep plan -f rules.yaml --at +2d

  # Review a change to the rules, with no cluster
  kubectl get pods -A -o json --show-managed-fields > pods.json
  podsweep plan -f rules.yaml --against old-rules.yaml --from pods.json`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := newSession(command, streams, interactive)
			start := time.Now()
			var result *sweep.Result
			if err == nil {
				result, err = flags.plan(command.Context(), s)
			}
			if err != nil {
				result = &sweep.Result{Err: err}
			}
			r := report.Report{Result: result, Mode: "plan", Cluster: s.cluster, Duration: time.Since(start), Compared: flags.against != ""}
			return s.finish(r, err != nil || isBadDump(result.Err))
		},
	}
	flags.addFlags(command.Flags())
	command.Flags().Var(&flags.against, "against", "show only the verdicts that differ from those of these older rules")
	return command
}

type planFlags struct {
	sourceFlags
	against pathFlag
}

// plan returns an error only for bad input.
func (f *planFlags) plan(ctx context.Context, s *session) (*sweep.Result, error) {
	var old *rules.Set
	source, opts, err := f.open(s, s.settings.Scope)
	if err == nil && f.against != "" {
		old, err = s.loadOldRules(ctx, string(f.against))
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	s.progress.Start("Scanning")
	result, err := scanSource(ctx, f.sourceFlags, func() (*sweep.Result, error) {
		if old != nil {
			return sweep.Compare(ctx, source, s.rules, old, opts), nil
		}
		return sweep.Plan(ctx, source, s.rules, opts), nil
	})
	if err != nil {
		result = &sweep.Result{Err: err, Rules: s.rules.Names()}
	}
	return result, nil
}
