kind: List
items:
  - apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {name: ended, uid: ended}
    status: {applicationState: {state: COMPLETED}, terminationTime: 2026-01-08T00:00:00Z}
  - apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {name: live, uid: live}
    status: {applicationState: {state: RUNNING}}
  - apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {name: replaced, uid: another}
    status: {applicationState: {state: RUNNING}}
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-gone
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: replaced, uid: replaced, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-still-runs
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: live, uid: live, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: owner-unreadable
      annotations: {podsweep/expect: keep, test/decision: block}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: unreadable, uid: unreadable, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: still-running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: live, uid: live, controller: true}]
    status: {phase: Running}
  - apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {name: retrying, uid: retrying}
    status: {applicationState: {state: PENDING_RERUN}}
  - metadata:
      name: to-be-run-again
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: retrying, uid: retrying, controller: true}]
    status: {phase: Failed}
  - apiVersion: spark.apache.org/v1
    kind: SparkApplication
    metadata: {name: apache, uid: apache}
    status: {currentState: {currentStateSummary: TerminatedWithoutReleaseResources, lastTransitionTime: 2026-01-08T00:00:00Z}}
  - metadata:
      name: apache-driver
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
      ownerReferences: [{apiVersion: spark.apache.org/v1, kind: SparkApplication, name: apache, uid: apache, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: ownerless-driver
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver, sparkoperator.k8s.io/launched-by-spark-operator: "true"}
    status: {phase: Succeeded}
  - metadata:
      name: plain-driver
      annotations: {podsweep/expect: keep, test/removed-by: spark}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {spark-role: driver}
    status: {phase: Succeeded}
