apiVersion: spark.apache.org/v1
kind: SparkApplication
notController: true
resource: sparkapplications
needsPods: untilRead
endsWithPod: true
cases:
  - name: running
    status: {currentState: {currentStateSummary: RunningHealthy, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: succeeded
    status: {currentState: {currentStateSummary: Succeeded, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: failed
    status: {currentState: {currentStateSummary: Failed, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: to-restart
    status: {currentState: {currentStateSummary: ScheduledToRestart, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: released
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {currentState: {currentStateSummary: ResourceReleased, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: retained
    finished: true
    finishedAt: 2025-03-04T05:06:07.123456Z
    status: {currentState: {currentStateSummary: TerminatedWithoutReleaseResources, lastTransitionTime: "2025-03-04T05:06:07.123456Z"}}
