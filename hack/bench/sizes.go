package main

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/testkit/testpod"
	"podsweep/internal/testkit/testsick"
)

// A sizeRow is a real sweep of pods of one size, at the default settings.
type sizeRow struct {
	kilobytes, count, boundMiB int
	// feature is "plain", "owners" or "archive".
	feature string
}

func (r sizeRow) rowID() string { return fmt.Sprintf("%dkb-%s", r.kilobytes, r.feature) }

const smallestKilobytes = 6

func sizeRows() (all []sizeRow) {
	for _, size := range []sizeRow{{smallestKilobytes, 1100, 64, ""}, {150, 1100, 64, ""}, {1000, 200, 96, ""}} {
		for _, size.feature = range []string{"plain", "owners", "archive"} {
			all = append(all, size)
		}
	}
	return all
}

// sizes measures how peak memory depends on the size of pods.
func (b *bench) sizes() error {
	kit := testsick.New(b.ctx, b.cluster)
	defer kit.Close()
	all := chosen(sizeRows())
	peaks, baselines := make([]float64, len(all)), make([]float64, len(all))
	err := runTogether(all, func(i int) (err error) {
		peaks[i], err = b.sizeRun(kit, all[i], b.podsweep, "pods-"+all[i].rowID())
		if err == nil && b.baseline != "" {
			baselines[i], err = b.sizeRun(kit, all[i], b.baseline, "baseline-"+all[i].rowID())
		}
		return err
	})

	fmt.Print("\n| Pods | Sweep | Peak MiB | / that at 6 KB | Bound MiB | Within it | Baseline's MiB |\n| --- | --- | --- | --- | --- | --- | --- |\n")
	for i, r := range all {
		if peaks[i] == 0 {
			continue
		}
		ratio, baseline := "", ""
		if j := slices.IndexFunc(all, func(o sizeRow) bool { return o.kilobytes == smallestKilobytes && o.feature == r.feature }); j >= 0 && peaks[j] > 0 {
			ratio = fmt.Sprintf("%.2f", peaks[i]/peaks[j])
		}
		if baselines[i] > 0 {
			baseline = fmt.Sprintf("%.0f", baselines[i])
		}
		fmt.Printf("| %d of %d KB | %s | %.0f | %s | %d | %s | %s |\n",
			scaled(r.count), r.kilobytes, r.feature, peaks[i], ratio, r.boundMiB, yesOrNo(peaks[i] <= float64(r.boundMiB)), baseline)
	}
	return err
}

// sizeRun returns the peak MiB of one sweep.
func (b *bench) sizeRun(kit *testsick.Kit, r sizeRow, podsweep, namespace string) (float64, error) {
	node, err := kit.Kubelet(testsick.ServeLog)
	if err = errors.Join(err, b.cluster.CreateNamespace(b.ctx, namespace, nil)); err != nil {
		return 0, err
	}
	all := slices.Collect(pods(namespace, scaled(r.count), testpod.Succeeded, every))
	value := strings.Repeat("0123456789", 98)
	for _, pod := range all {
		container := &pod.OnNode(node).Spec.Containers[0]
		for n := range r.kilobytes - smallestKilobytes {
			container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint("PARAMETER_", n), Value: value})
		}
	}
	rules, args := finishedRules, []string{podsweep, "run", "-f", namespace + ".yaml", "-n", namespace}
	switch r.feature {
	case "owners":
		rules, err = ownByLargeRuns(kit, all, r.kilobytes)
	case "archive":
		args = append(args, "--archive-dir", "archive")
	}
	if err = errors.Join(err, b.write(namespace+".yaml", rules), b.cluster.Seed(b.ctx, slices.Values(all))); err != nil {
		return 0, err
	}
	s, err := b.sample(0, args...)
	if err != nil {
		return 0, err
	}
	log.Printf("%s: %.0f MiB in %.1f s", namespace, s.mib, s.wall)
	const defaultCap = 1000
	return s.mib, b.expectLeft(namespace, max(0, len(all)-defaultCap))
}

// ownByLargeRuns shares the pods among up to 100 owners, and returns rules that read those whole.
func ownByLargeRuns(kit *testsick.Kit, all []testpod.Pod, kilobytes int) (rules string, err error) {
	kind, err := kit.Kind()
	if err != nil {
		return "", err
	}
	steps := slices.Repeat([]string{"{output: " + strings.Repeat("x", 980) + "}"}, kilobytes)
	for owned := range slices.Chunk(all, max(2, len(all)/100)) {
		if err := kind.Own("{state: Done, steps: ["+strings.Join(steps, ", ")+"]}", owned...); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf(`owners: [{kind: Run.%s, resource: runs, finishedWhen: 'owner.status.state == "Done"'}]
rules: [{name: r, olderThan: 1h, ownerKind: Run.%[1]s, owner: finished}]`, kind.Group), nil
}

func (b *bench) expectLeft(namespace string, want int) error {
	list, err := b.cluster.Client.CoreV1().Pods(namespace).List(b.ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	left := len(list.Items)
	if list.RemainingItemCount != nil {
		left += int(*list.RemainingItemCount)
	}
	if left != want {
		return fmt.Errorf("%d pods are left, want %d", left, want)
	}
	return nil
}
