package cli

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"podsweep/internal/duration"
	"podsweep/internal/metrics"
	"podsweep/internal/report"
	"podsweep/sweep"
)

// pushTime leaves the report a share of the 20 s that follow the sweep.
const pushTime = 18 * time.Second

func runCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "run",
		Short: "Remove the pods that the rules match",
		Example: `  # Sweep one namespace
  podsweep run -f rules.yaml -n awx

  # Rehearse on the whole cluster, with log and metrics
  podsweep run --presets jobs -A --dry-run --pushgateway-url http://pushgateway:9091

  # Work off a backlog, and keep the logs
  podsweep run -f rules.yaml --rate 100 --max-deletes unlimited --archive-dir ./archive`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return run(command) },
	}
}

func run(command *cobra.Command) error {
	ctx := command.Context()
	s, err := newSession(command)
	// Even with bad rules, the push needs to know the namespace.
	cluster, connectErr := s.connect()
	if err == nil {
		err = connectErr
	}
	if s.Output == "" && !s.screen.IsTerminal() {
		s.Output = "none"
	}
	r := report.Report{Result: &sweep.Result{Err: err}, Mode: "run"}
	if s.DryRun {
		r.Mode = "dry-run"
	}
	if err == nil {
		s.waitJitter(ctx)
		start := time.Now()
		r.Result = s.sweep(ctx, cluster)
		r.Duration = time.Since(start)
	}
	s.progress.Clear()

	// A signal ends the sweep, and must not end the account of it.
	ctx = context.WithoutCancel(ctx)
	r.Err = errors.Join(r.Err, s.push(ctx, r))
	defer r.LogSummary(ctx, s.log)
	return s.conclude(r, err != nil)
}

// waitJitter spreads the runs of a fleet that shares one schedule.
func (s *session) waitJitter(ctx context.Context) {
	if s.Jitter == 0 {
		return
	}
	wait := rand.N(s.Jitter)
	s.log.Debug("waiting before the sweep", "jitter", wait.String())
	s.progress.Start("Waiting " + duration.Age(wait))
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}

func (s *session) sweep(ctx context.Context, cluster *sweep.Cluster) *sweep.Result {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	opts := s.options()
	s.progress.Start("Scanning")
	result := sweep.Plan(ctx, cluster, s.set, opts)
	for _, pod := range result.Pods {
		if s.DryRun || pod.Outcome != sweep.WouldDelete && pod.Outcome != sweep.Deferred {
			report.LogPod(ctx, s.log, pod)
		}
	}
	if s.DryRun {
		return result
	}

	done := 0
	opts.OnRemoval = func(pod *sweep.Pod, left int) {
		done++
		report.LogPod(ctx, s.log, pod)
		s.progress.Update("Removing", done, done+left)
	}
	s.progress.Start("Removing")
	sweep.Apply(ctx, result, opts)
	return result
}

func (s *session) push(ctx context.Context, r report.Report) error {
	if s.PushgatewayURL == nil || s.PushgatewayJob == "" {
		return nil
	}
	if s.BadScope || len(s.Namespaces) == 0 && !s.ManyNamespaces() {
		// A guess could overwrite the metrics of another sweeper.
		return errors.New("no metrics were pushed, because the namespace is not known")
	}
	namespace := "_all"
	if len(s.Namespaces) == 1 {
		namespace = s.Namespaces[0]
	}
	ctx, cancel := context.WithTimeout(ctx, pushTime)
	defer cancel()
	return metrics.Push(ctx, s.PushgatewayURL, metrics.Run{
		Result: r.Result, Duration: r.Duration, Version: s.version,
		Job: s.PushgatewayJob, Namespace: namespace, Mode: r.Mode,
	})
}
