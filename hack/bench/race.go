package main

import (
	"errors"
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/testkit/testpod"
)

const (
	finished      = 2000
	finishedRules = "rules: [{name: finished, phase: Succeeded, olderThan: 1h}]"
)

func unlimited(podsweep, namespace string) []string {
	return []string{podsweep, "run", "-f", "rules.yaml", "-n", namespace, "--rate", "unlimited", "--max-deletes", "unlimited", "--timeout", "1h"}
}

// race has each contender remove 2,000 finished pods from among running ones.
func (b *bench) race(total int) error {
	const namespace = "race"
	isFinished := func(i int) bool { return i%(total/finished) == 0 }
	err := errors.Join(b.write("rules.yaml", finishedRules), b.cluster.CreateNamespace(b.ctx, namespace, nil),
		b.cluster.Seed(b.ctx, pods(namespace, total, testpod.Running, func(i int) bool { return !isFinished(i) })))
	if err != nil {
		return err
	}
	names := []string{"podsweep", "floor", "kubectl"}
	commands := [][]string{
		unlimited(b.podsweep, namespace),
		{b.floor, namespace},
		{b.cluster.Kubectl, "delete", "pods", "-n", namespace, "--field-selector=status.phase=Succeeded", "--wait=false"},
	}
	if b.baseline != "" {
		names, commands = append(names, "baseline"), append(commands, unlimited(b.baseline, namespace))
	}
	samples := make([][]sample, len(names))
	// The order rotates, and round -1 only warms the server up.
	for round := -1; round < *rounds; round++ {
		for turn := range names {
			i := (round + 1 + turn) % len(names)
			if err := b.cluster.Seed(b.ctx, pods(namespace, total, testpod.Succeeded, isFinished)); err != nil {
				return err
			}
			s, err := b.sample(0, commands[i]...)
			if err = errors.Join(err, b.expectNoneFinished(namespace)); err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
			log.Printf("round %d, %s: %.2f s", round+1, names[i], s.wall)
			if round < 0 {
				break
			}
			samples[i] = append(samples[i], s)
		}
	}

	fmt.Printf("\n| 2,000 among %d | %s Wall / floor | CPU / floor |\n| --- | --- | --- | --- | --- | --- | --- |\n", total, columns)
	for i, name := range names {
		fmt.Printf("| %s | %s %s | %s |\n", name, cells(samples[i]), spread(ratios(samples[i], samples[1], wall), 2), spread(ratios(samples[i], samples[1], cpu), 2))
	}
	if b.baseline != "" {
		title := fmt.Sprintf("2,000 among %d", total)
		fmt.Print(baselineHeader(title), baselineRow("podsweep", samples[0], samples[len(samples)-1]))
	}
	return nil
}

func (b *bench) expectNoneFinished(namespace string) error {
	left, err := b.cluster.Client.CoreV1().Pods(namespace).List(b.ctx, metav1.ListOptions{FieldSelector: "status.phase=Succeeded", ResourceVersion: "0"})
	if err == nil && len(left.Items) > 0 {
		// The cache may be a moment behind; etcd is not.
		left, err = b.cluster.Client.CoreV1().Pods(namespace).List(b.ctx, metav1.ListOptions{FieldSelector: "status.phase=Succeeded", Limit: 500})
	}
	if err == nil && len(left.Items) > 0 {
		err = errors.New("finished pods are left")
	}
	return err
}
