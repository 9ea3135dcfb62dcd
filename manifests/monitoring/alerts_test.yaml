# promtool test rules manifests/monitoring/alerts_test.yaml
#
# A sample a minute, so a timestamp of 0+60x240 keeps up with the clock.
rule_files: [alerts.yaml]
evaluation_interval: 5m
tests:
  - name: no success lately
    interval: 1m
    input_series:
      - {series: 'podsweep_last_success_timestamp_seconds{job="podsweep", namespace="stopped", mode="run"}', values: 0+0x240}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="failed-once", mode="run"}', values: 0+0x240}
      - {series: 'podsweep_last_success_timestamp_seconds{job="podsweep", namespace="now-enforcing", mode="dry-run"}', values: 0+0x240}
      - {series: 'podsweep_last_success_timestamp_seconds{job="podsweep", namespace="now-enforcing", mode="run"}', values: 0+60x240}
    alert_rule_test:
      - {alertname: PodsweepNoRecentSuccess, eval_time: 2h}
      - alertname: PodsweepNoRecentSuccess
        eval_time: 3h
        exp_alerts:
          - exp_labels: {severity: warning, job: podsweep, namespace: stopped}
            exp_annotations: {summary: podsweep has not succeeded in stopped for over two hours.}
          - exp_labels: {severity: warning, job: podsweep, namespace: failed-once}
            exp_annotations: {summary: podsweep has not succeeded in failed-once for over two hours.}

  - name: failing
    interval: 1m
    input_series:
      - {series: 'podsweep_run_success{job="podsweep", namespace="broken", mode="run"}', values: 0+0x60}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="broken", mode="run"}', values: 0+60x60}
      - {series: 'podsweep_run_success{job="podsweep", namespace="now-enforcing", mode="dry-run"}', values: 0+0x60}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="now-enforcing", mode="dry-run"}', values: 0+0x60}
      - {series: 'podsweep_run_success{job="podsweep", namespace="now-enforcing", mode="run"}', values: 1+0x60}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="now-enforcing", mode="run"}', values: 1+60x60}
    alert_rule_test:
      - {alertname: PodsweepFailing, eval_time: 30m}
      - alertname: PodsweepFailing
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning, job: podsweep, namespace: broken, mode: run}
            exp_annotations: {summary: podsweep keeps failing in broken.}

  - name: backlog growing
    interval: 1m
    input_series:
      - {series: 'podsweep_pods{job="podsweep", namespace="leaking", mode="run", rule="r", outcome="deferred"}', values: 0+5x240}
      - {series: 'podsweep_pods{job="podsweep", namespace="catching-up", mode="run", rule="r", outcome="deferred"}', values: 9000-5x240}
      - {series: 'podsweep_pods{job="podsweep", namespace="rehearsing", mode="dry-run", rule="r", outcome="deferred"}', values: 0+5x240}
    alert_rule_test:
      - {alertname: PodsweepBacklogGrowing, eval_time: 2h}
      - alertname: PodsweepBacklogGrowing
        eval_time: 4h
        exp_alerts:
          - exp_labels: {severity: warning, job: podsweep, namespace: leaking}
            exp_annotations: {summary: Pods leak in leaking faster than podsweep may remove them.}

  - name: pods blocked for long
    interval: 1m
    input_series:
      - {series: 'podsweep_pods{job="podsweep", namespace="ci", mode="run", rule="orphans", outcome="blocked"}', values: 2+0x420}
      - {series: 'podsweep_pods{job="podsweep", namespace="ci", mode="run", rule="brief", outcome="blocked"}', values: 2+0x200 0+0x220}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="ci", mode="run"}', values: 1+60x420}
      - {series: 'podsweep_pods{job="podsweep", namespace="ci", mode="dry-run", rule="old", outcome="blocked"}', values: 2+0x420}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="ci", mode="dry-run"}', values: 0+0x420}
    alert_rule_test:
      - {alertname: PodsweepPodsBlocked, eval_time: 5h}
      - alertname: PodsweepPodsBlocked
        eval_time: 7h
        exp_alerts:
          - exp_labels: {severity: warning, job: podsweep, namespace: ci, mode: run, rule: orphans}
            exp_annotations: {summary: Pods of the rule orphans have been blocked in ci for six hours.}

  - name: left in dry run
    interval: 5m
    input_series:
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="forgotten", mode="dry-run"}', values: 0+300x2400}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="now-enforcing", mode="dry-run"}', values: 0+0x2400}
      - {series: 'podsweep_last_run_timestamp_seconds{job="podsweep", namespace="now-enforcing", mode="run"}', values: 1+300x2400}
    alert_rule_test:
      - {alertname: PodsweepLeftInDryRun, eval_time: 6d}
      - alertname: PodsweepLeftInDryRun
        eval_time: 8d
        exp_alerts:
          - exp_labels: {severity: info, job: podsweep, namespace: forgotten}
            exp_annotations: {summary: podsweep has been in dry run in forgotten for a week.}
