package main

import (
	"errors"
	"fmt"
	"log"
	"slices"

	"podsweep/internal/testkit/testpod"
)

// hundredRules cannot be narrowed on the server, and match one pod in a hundred.
func hundredRules() string {
	rules := "rules:\n- {name: one-team, labels: team=team-7, olderThan: 1h}\n"
	for i := range 99 {
		rules += fmt.Sprintf("- {name: r%d, podName: automation-job-*, labels: 'ansible-awx,other-%[1]d!=x', olderThan: %dd}\n", i, 30+i)
	}
	return rules
}

func (b *bench) seedFinished(namespace string, count int) error {
	return errors.Join(b.cluster.CreateNamespace(b.ctx, namespace, nil), b.cluster.Seed(b.ctx, pods(namespace, count, testpod.Succeeded, every)))
}

// scale compares dry runs over many finished pods and over a tenth of them.
func (b *bench) scale() error {
	if err := errors.Join(b.seedFinished("tenth", *most/10), b.seedFinished("whole", *most)); err != nil {
		return err
	}
	fmt.Printf("\n| %d finished pods | %s CPU / that of a tenth |\n| --- | --- | --- | --- | --- | --- |\n", *most, columns)
	for _, c := range []struct{ name, rules string }{
		{"none matches", "rules: [{name: r, olderThan: 30d}]"},
		{"none has the label", "rules: [{name: r, labels: absent, olderThan: 1h}]"},
		{"100 rules, 1% match", hundredRules()},
		{"all match", finishedRules},
		{"all match, `newest`", "rules: [{name: r, olderThan: 1h}, {name: k, action: keep, newest: 3, groupBy: dag_id}]"},
		{"all match, 1,000 owners", "rules: [{name: r, olderThan: 1h, owner: gone}]"},
		{"none matches, `when`", `rules: [{name: r, olderThan: 1h, when: 'pod.spec.containers.size() > 1'}]`},
	} {
		if err := b.write("rules.yaml", c.rules); err != nil {
			return err
		}
		var samples []sample
		var growths []float64
		for range min(*rounds, 3) {
			whole, growth, err := b.scaleRound()
			if err != nil {
				return err
			}
			log.Printf("%s: %.2f s, %.1f times the CPU", c.name, whole.wall, growth)
			samples, growths = append(samples, whole), append(growths, growth)
		}
		fmt.Printf("| %s | %s %s |\n", c.name, cells(samples), spread(growths, 1))
	}
	return nil
}

// scaleRound sweeps all the pods once, amid ten sweeps of a tenth, and divides
// its CPU time by their mean. One short run is too noisy to divide by.
func (b *bench) scaleRound() (whole sample, growth float64, err error) {
	fiveTenths := slices.Repeat([]string{"tenth"}, 5)
	var tenthsCPU float64
	for _, namespace := range slices.Concat(fiveTenths, []string{"whole"}, fiveTenths) {
		s, err := b.sample(0, append(b.unlimited(namespace), "--dry-run", "-o", "json")...)
		if err != nil {
			return s, 0, err
		}
		if namespace == "whole" {
			whole = s
		} else {
			tenthsCPU += s.cpu
		}
	}
	return whole, whole.cpu / (tenthsCPU / 10), nil
}

// pages compares page sizes with the default, in dry runs where every pod matches.
func (b *bench) pages() error {
	const namespace, usual = "pages", "500"
	if err := errors.Join(b.write("rules.yaml", finishedRules), b.seedFinished(namespace, *most)); err != nil {
		return err
	}
	sizes, samples := []string{"100", usual, "2000"}, map[string][]sample{}
	for round := range min(*rounds, 3) {
		for turn := range sizes {
			size := sizes[(round+turn)%len(sizes)]
			s, err := b.sample(0, append(b.unlimited(namespace), "--dry-run", "--page-size", size)...)
			if err != nil {
				return err
			}
			samples[size] = append(samples[size], s)
		}
	}
	fmt.Printf("\n| Page size | %s Wall / that of %s |\n| --- | --- | --- | --- | --- | --- |\n", columns, usual)
	for _, size := range sizes {
		fmt.Printf("| %s | %s %s |\n", size, cells(samples[size]), spread(ratios(samples[size], samples[usual], wall), 2))
	}
	return nil
}

// drain really removes all the pods, once.
func (b *bench) drain() error {
	const namespace = "drain"
	if err := errors.Join(b.write("rules.yaml", finishedRules), b.seedFinished(namespace, *most)); err != nil {
		return err
	}
	s, err := b.sample(0, append(b.unlimited(namespace), "-o", "json")...)
	fmt.Printf("\n| | %s\n| --- | --- | --- | --- | --- |\n| %d pods removed | %s\n", columns, *most, cells([]sample{s}))
	return errors.Join(err, b.expectNoneFinished(namespace))
}
