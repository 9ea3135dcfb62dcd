---
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: ci, name: podsweep}
---
apiVersion: batch/v1
kind: CronJob
metadata: {namespace: ci, name: podsweep}
spec:
  schedule: "@hourly"
  jobTemplate:
    spec:
      template:
        spec:
          serviceAccountName: podsweep
          restartPolicy: Never
          containers:
            - name: podsweep
              image: podsweep
              args: [run]
              env:
                - {name: PODSWEEP_PRESETS, value: awx}
                - {name: PODSWEEP_DRY_RUN, value: "true"}
