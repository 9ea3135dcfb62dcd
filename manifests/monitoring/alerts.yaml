# Prometheus must scrape the Pushgateway with honor_labels: true. The times
# suit a run every 15 minutes. docs/alerts.md says what to do about each.
#
# A sweeper that changes mode leaves its old group on the Pushgateway, so the
# alerts look only at the mode that ran last.
groups:
  - name: podsweep
    rules:
      - alert: PodsweepNoRecentSuccess
        expr: |
          time() - (
            max by (job, namespace) (podsweep_last_success_timestamp_seconds)
            or max by (job, namespace) (podsweep_last_run_timestamp_seconds)
          ) > 2 * 3600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: podsweep has not succeeded in {{ $labels.namespace }} for over two hours.

      - alert: PodsweepFailing
        expr: |
          max by (job, namespace, mode) (podsweep_run_success) == 0
          and on (job, namespace, mode) topk by (job, namespace) (1, podsweep_last_run_timestamp_seconds)
        for: 40m
        labels:
          severity: warning
        annotations:
          summary: podsweep keeps failing in {{ $labels.namespace }}.

      - alert: PodsweepBacklogGrowing
        expr: |
          sum by (job, namespace) (podsweep_pods{mode="run", outcome="deferred"})
          > sum by (job, namespace) (podsweep_pods{mode="run", outcome="deferred"} offset 1h)
        for: 2h
        labels:
          severity: warning
        annotations:
          summary: Pods leak in {{ $labels.namespace }} faster than podsweep may remove them.

      - alert: PodsweepPodsBlocked
        expr: |
          sum by (job, namespace, mode, rule) (podsweep_pods{outcome="blocked"}) > 0
          and on (job, namespace, mode) topk by (job, namespace) (1, podsweep_last_run_timestamp_seconds)
        for: 6h
        labels:
          severity: warning
        annotations:
          summary: Pods of the rule {{ $labels.rule }} have been blocked in {{ $labels.namespace }} for six hours.

      - alert: PodsweepLeftInDryRun
        expr: |
          count by (job, namespace) (
            podsweep_last_run_timestamp_seconds{mode="dry-run"} > time() - 2 * 3600
            unless on (job, namespace) podsweep_last_run_timestamp_seconds{mode="run"} > time() - 2 * 3600
          )
        for: 7d
        labels:
          severity: info
        annotations:
          summary: podsweep has been in dry run in {{ $labels.namespace }} for a week.
