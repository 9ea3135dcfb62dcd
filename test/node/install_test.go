//go:build node

package node

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// claim is the archive's, in the shipped manifests.
const claim = "podsweep-archive"

// overlay changes only the rules, when a run starts, and how long it may take.
const overlay = `
resources: [manifests/base, volume.yaml]
components: [%s]
configMapGenerator:
  - {name: podsweep, behavior: replace, files: [rules.yaml], options: {disableNameSuffixHash: true}}
patches:
  - patch: |-
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: podsweep}
      spec:
        schedule: "* * * * *"
        suspend: true
        jobTemplate:
          spec:
            activeDeadlineSeconds: 2400
            template:
              spec:
                containers:
                  - {name: podsweep, env: [{name: PODSWEEP_JITTER, value: 0s}, {name: PODSWEEP_TIMEOUT, value: 30m}]}
`

const volume = `
apiVersion: v1
kind: PersistentVolume
metadata: {name: %[1]s}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  claimRef: {namespace: %[1]s, name: %[2]s}
  hostPath: {path: %[3]s, type: Directory}
`

// volumePath is the directory in the machine that lies behind the claim.
func (w *world) volumePath() string { return "/volumes/" + w.namespace }

// install applies the shipped manifests with these components. The
// CronJob is suspended.
func (w *world) install(rules string, components ...string) {
	w.Helper()
	// A kubelet does not apply fsGroup to a hostPath, so this does what it would.
	w.shell(fmt.Sprintf("mkdir -p %[1]s; chgrp 65532 %[1]s; chmod 2775 %[1]s", w.volumePath()))
	w.check(os.CopyFS(filepath.Join(w.dir, "manifests"), os.DirFS(filepath.Join(repository, "manifests"))))
	w.write("kustomization.yaml", fmt.Sprintf(overlay, "manifests/components/"+strings.Join(components, ", manifests/components/")))
	w.write("rules.yaml", rules)
	w.write("volume.yaml", fmt.Sprintf(volume, w.namespace, claim, w.volumePath()))
	w.kubectl("apply", "-k", ".")
}

// runCronJob lets the CronJob start one run, which must succeed.
func (w *world) runCronJob() {
	w.Helper()
	w.awaitRun(w.startCronJob())
}

// startCronJob returns the name of the run's pod.
func (w *world) startCronJob() (name string) {
	w.Helper()
	earlier := w.sweeperPods()
	w.kubectl("patch", "cronjob", "podsweep", "-p", `{"spec": {"suspend": false}}`)
	w.eventually(func() error {
		for _, name = range w.sweeperPods() {
			if !slices.Contains(earlier, name) {
				return nil
			}
		}
		return errors.New("the CronJob has started no pod")
	})
	w.kubectl("patch", "cronjob", "podsweep", "-p", `{"spec": {"suspend": true}}`)
	return name
}

func (w *world) awaitRun(name string) *corev1.Pod {
	w.Helper()
	pod := w.await(name, inPhase(corev1.PodSucceeded, corev1.PodFailed))
	if pod.Status.Phase == corev1.PodFailed {
		w.Fatalf("the run failed: %s", &pod.Status)
	}
	w.Log(w.kubectl("logs", name, "--tail=1"))
	return pod
}

func (w *world) sweeperPods() (names []string) {
	w.Helper()
	list, err := w.pods.List(w.Context(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=podsweep"})
	w.check(err)
	for _, pod := range list.Items {
		names = append(names, pod.Name)
	}
	return names
}
