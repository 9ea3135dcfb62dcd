package rules

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podsweep/internal/testkit/testpod"
)

// ending returns a pod whose work is in some state, beside a running sidecar.
func ending(name, sidecar string, work corev1.ContainerState) Pod {
	return Running(name, 9*day).Container("main", work).Container(sidecar, Up(9*day))
}

// finishedAfterADay is for the presets that only need their label and a day.
func finishedAfterADay(label, nearMiss string) expectations {
	return expectations{
		Delete: {Succeeded("done", 25*hour).Label(label), Failed("failed", 25*hour).Label(label)},
		Ignore: {Failed("recent", 23*hour).Label(label), Running("running", 9*day).Label(label), Succeeded("near-miss", 9*day).Label(nearMiss)},
	}
}

var presetCases = map[string]expectations{
	"awx": {
		Delete: {
			Succeeded("automation-job-1-abcde", 2*hour).AWX(), Failed("automation-job-2-abcde", 25*hour).AWX(),
			Succeeded("automation-job-3-owned", 2*hour).AWX().OwnedBy("awx.ansible.com/v1beta1", "AWX", "awx"),
		},
		Ignore: {
			Running("automation-job-4-running", 40*hour).AWX(), Succeeded("automation-job-5-just-ended", minute).AWX(),
			Failed("automation-job-6-debugging", 23*hour).AWX(), Succeeded("automation-job-7-unlabelled", 9*day),
			Succeeded("awx-migration", 9*day).Label("ansible-awx=x"),
		},
	},
	"airflow": {
		Delete: {
			Succeeded("checked", 2*hour).Label("kubernetes_pod_operator=True", "already_checked=True"),
			Failed("executor-done", 2*hour).Label("kubernetes_executor=True", "airflow_executor_done=True"),
			Succeeded("operator", 25*hour).Label("kubernetes_pod_operator=True"), Failed("executor", 25*hour).Label("kubernetes_executor=True"),
		},
		Ignore: {
			Succeeded("deferred", 23*hour).Label("kubernetes_pod_operator=True"), Succeeded("unread", 23*hour).Label("kubernetes_executor=True"),
			Running("running", 9*day).Label("kubernetes_pod_operator=True", "already_checked=True"),
			Succeeded("spark-driver", 9*day).Label("dag_id=etl", "already_checked=True"), Failed("celery", 9*day).Label("component=worker"),
			Succeeded("lower-case", 9*day).Label("kubernetes_pod_operator=true"),
		},
	},
	"argo": {
		Delete: {Succeeded("read", 2*hour).Argo("true"), Failed("failed", 25*hour).Argo("true")},
		Ignore: {Succeeded("unread", 9*day).Argo("false"), Failed("debugging", 2*hour).Argo("true"), Running("daemon", 9*day).Argo("true")},
		Keep:   {Succeeded("finalizer", 2*hour).Argo("true").Finalizer("workflows.argoproj.io/status")},
	},
	"spark": {
		Delete: {Failed("exec-1", 2*hour).Label("spark-role=executor").OwnedBy("v1", "Pod", "driver"), Succeeded("driver", 25*hour).Label("spark-role=driver")},
		Ignore: {
			Succeeded("recent-driver", 2*hour).Label("spark-role=driver"), Running("exec-2", 9*day).Label("spark-role=executor"),
			Succeeded("operator-driver", 9*day).Label("spark-role=driver").OwnedBy("sparkoperator.k8s.io/v1beta2", "SparkApplication", "pi"),
		},
	},
	"tekton": {
		Delete: {Succeeded("build-pod", 25*hour).Label("tekton.dev/taskRun=build").OwnedBy("tekton.dev/v1", "TaskRun", "build")},
		Ignore: {
			Failed("recent", 2*hour).Label("tekton.dev/taskRun=build").OwnedBy("tekton.dev/v1", "TaskRun", "build"),
			Succeeded("copied-label", 9*day).Label("tekton.dev/taskRun=build"),
		},
	},
	"gitlab-runner": {
		Delete: {Failed("runner-abc", 2*hour).Label("job.runner.gitlab.com/pod=runner-abc")},
		Ignore: {Running("runner-def", 9*day).Label("job.runner.gitlab.com/pod=runner-def"), Failed("manager", 9*day).Label("app=gitlab-runner")},
	},
	"jenkins":        finishedAfterADay("kubernetes.jenkins.io/controller=ci", "jenkins=slave"),
	"nextflow":       finishedAfterADay("nextflow.io/app=nextflow", "app=nextflow"),
	"actions-runner": finishedAfterADay("actions-ephemeral-runner=True", "actions.github.com/scale-set-name=x"),
	"jobs": {
		Delete: {Succeeded("counted", 25*hour).OwnedBy("batch/v1", "Job", "x")},
		Keep:   {Succeeded("uncounted", 25*hour).OwnedBy("batch/v1", "Job", "x").Finalizer("batch.kubernetes.io/job-tracking")},
		Ignore: {Failed("recent", 2*hour).OwnedBy("batch/v1", "Job", "x"), Succeeded("volcano", 9*day).OwnedBy("batch.volcano.sh/v1alpha1", "Job", "x")},
	},
	"dead-replicas": {
		Delete: {
			Rejected("evicted", "Evicted", 25*hour).OwnedBy("apps/v1", "ReplicaSet", "x"), Rejected("no-reason", "", 25*hour).OwnedBy("v1", "ReplicationController", "x"),
			Succeeded("shut-down", 25*hour).OwnedBy("apps/v1", "ReplicaSet", "x"),
		},
		Ignore: {
			Rejected("just-evicted", "Evicted", minute).OwnedBy("apps/v1", "ReplicaSet", "x"), Running("serving", 9*day).OwnedBy("apps/v1", "ReplicaSet", "x"),
			Failed("stateful", 9*day).OwnedBy("apps/v1", "StatefulSet", "x"),
		},
	},
	"node-debugger": {
		Delete: {Succeeded("node-debugger-worker-1-abcde", 2*hour)},
		Ignore: {Running("node-debugger-worker-2-abcde", 9*day), Failed("node-debugger-xyz", 9*day).OwnedBy("apps/v1", "DaemonSet", "node-debugger")},
	},
	"stuck-pending": {
		Delete: {
			Pending("cannot-mount", "ContainerCreating", 8*hour),
			Pending("cannot-pull", "ImagePullBackOff", 3*hour).OwnedBy("apps/v1", "ReplicaSet", "x"),
			Pending("cannot-configure", "CreateContainerConfigError", 3*hour).Init("setup", Exited(0, 3*hour)).OwnedBy("apps/v1", "StatefulSet", "x"),
			Pending("init-cannot-mount", "PodInitializing", 3*hour).Init("setup", Waiting("PodInitializing")),
			Pending("no-statuses", "", 3*hour).With(func(p *corev1.Pod) { p.Status = corev1.PodStatus{Phase: "Pending"} }),
			Pending("empty-state", "", 3*hour).Container("main", corev1.ContainerState{}),
		},
		Report: {Pending("job", "ImagePullBackOff", 3*hour).OwnedBy("batch/v1", "Job", "x"), Pending("step", "ContainerCreating", 3*hour).Argo("false")},
		Ignore: {
			Unscheduled("waits-for-a-node", 9*day), Pending("pulling", "ContainerCreating", hour),
			Pending("long-init", "PodInitializing", 9*day).Init("restore", Up(9*day)),
			Pending("init-just-failed", "PodInitializing", 9*day).Restarting("Always").Init("restore", Exited(1, minute)),
			Pending("init-retrying", "PodInitializing", 9*day).Restarting("Always").Init("restore", Waiting("CrashLoopBackOff")),
			Pending("init-just-done", "PodInitializing", 9*day).Init("restore", Exited(0, minute)),
			Pending("half-running", "ImagePullBackOff", 9*day).Container("work", Up(9*day)),
		},
	},
	"stuck-sidecars": {
		Evict: {
			ending("istio", "istio-proxy", Exited(0, 7*hour)), ending("csql", "csql-default-db", Exited(1, 7*hour)),
			ending("xcom", "airflow-xcom-sidecar", Exited(0, 25*hour)),
		},
		Report: {
			ending("job", "linkerd-proxy", Exited(0, 7*hour)).OwnedBy("batch/v1", "Job", "x"),
			ending("xcom-job", "airflow-xcom-sidecar", Exited(0, 25*hour)).OwnedBy("batch/v1", "Job", "x"),
		},
		Ignore: {
			ending("working", "istio-proxy", Up(9*day)), ending("draining", "istio-proxy", Exited(0, 5*hour)),
			ending("unread-xcom", "airflow-xcom-sidecar", Exited(0, 23*hour)).Container("istio-proxy", Up(9*day)),
			ending("unknown-sidecar", "uploader", Exited(0, day)), ending("restarts", "istio-proxy", Exited(1, day)).Restarting("OnFailure"),
		},
	},
	"stuck-agents": {
		Evict:  {Running("jnlp-ended", day).Label("kubernetes.jenkins.io/controller=ci").Container("jnlp", Exited(255, 2*hour))},
		Report: {Running("gitlab", 25*hour).Label("job.runner.gitlab.com/pod=x")},
		Ignore: {
			Running("building", 9*day).Label("kubernetes.jenkins.io/controller=ci").Container("jnlp", Up(9*day)),
			Running("reconnecting", day).Label("kubernetes.jenkins.io/controller=ci").Container("jnlp", Exited(1, 2*hour)).Restarting("Always"),
			Running("gitlab-busy", 3*hour).Label("job.runner.gitlab.com/pod=x"),
		},
	},
	"stuck-terminating": {
		Report: {Running("lost-node", day).Terminating(2 * hour), Failed("finalizer", day).Finalizer("a").Terminating(2 * hour)},
		Ignore: {Running("long-grace", 9*day).Terminating(-hour), Running("live", 9*day)},
	},
}

func TestPresets(t *testing.T) {
	for name, cases := range presetCases {
		t.Run(name, func(t *testing.T) {
			if len(cases) < 2 || len(cases[Ignore]) == 0 {
				t.Fatal("a preset needs pods that it matches, and near misses")
			}
			embedded := load(t, "presets: ["+name+"]")
			cases.check(t, embedded)

			// The default phases differ by action, so a preset must name its own.
			expectations{Ignore: cases[Ignore]}.check(t, load(t, "presets: [{name: "+name+", action: report}]"))

			file, _ := Preset(name)
			printed := load(t, string(file))
			cases.check(t, printed)
			if !slices.Equal(printed.Names(), embedded.Names()) {
				t.Errorf("printed, its rules are %v", printed.Names())
			}
		})
	}
}

func TestOverrides(t *testing.T) {
	checked := Succeeded("checked", 30*hour).Label("kubernetes_pod_operator=True", "already_checked=True")
	unchecked := Succeeded("unchecked", 30*hour).Label("kubernetes_pod_operator=True")
	for presets, want := range map[string]expectations{
		"airflow, airflow":                       {Delete: {checked, unchecked}},
		"{name: airflow/checked, olderThan: 2d}": {Ignore: {checked}, Delete: {unchecked}},
		"{name: airflow, olderThan: 2d}":         {Ignore: {checked, unchecked}},
		"{name: airflow, action: report}": {
			Report: {checked, unchecked}, Ignore: {Running("still-finished-only", 9*day).Label("kubernetes_pod_operator=True")},
		},
		"{name: airflow/checked, olderThan: 1h}, {name: airflow, olderThan: 2d}": {Delete: {checked}, Ignore: {unchecked}},
	} {
		t.Run(presets, func(t *testing.T) {
			// The same preset from the settings must not bring the old rules back.
			set, err := Load([]Source{{"rules.yaml", []byte("presets: [" + presets + "]")}}, []string{"airflow"})
			if err != nil {
				t.Fatal(err)
			}
			want.check(t, set)
		})
	}
}
