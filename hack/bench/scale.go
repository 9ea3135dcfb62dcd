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
	err := b.seedFinished("whole", *most)
	if err == nil && *growth {
		err = b.seedFinished("tenth", *most/10)
	}
	if err != nil {
		return err
	}
	title, compared := fmt.Sprintf("%d finished pods", *most), ""
	fmt.Printf("\n| %s | %s CPU / that of a tenth |\n| --- | --- | --- | --- | --- | --- |\n", title, columns)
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
		var samples, baselines []sample
		var growths []float64
		for round := range min(*rounds, 3) {
			r, err := b.scaleRound(round)
			if err != nil {
				return err
			}
			log.Printf("round %d, %s: %.2f s", round+1, c.name, r.whole.wall)
			samples, baselines = append(samples, r.whole), append(baselines, r.baseline)
			if *growth {
				growths = append(growths, r.whole.cpu/r.tenthCPU)
			}
		}
		growthCell := "not measured"
		if *growth {
			growthCell = spread(growths, 1)
		}
		fmt.Printf("| %s | %s %s |\n", c.name, cells(samples), growthCell)
		if b.baseline != "" {
			compared += baselineRow(c.name, samples, baselines)
		}
	}
	if b.baseline != "" {
		fmt.Print(baselineHeader(title), compared)
	}
	return nil
}

// A scaleResult is one round of the scale suite.
type scaleResult struct {
	whole, baseline sample
	// tenthCPU is the mean of ten runs. One short run is too noisy to divide by.
	tenthCPU float64
}

// scaleRound sweeps all the pods once with each binary, amid ten sweeps of a
// tenth. The binaries take turns to go first.
func (b *bench) scaleRound(round int) (r scaleResult, err error) {
	type step struct {
		podsweep, namespace string
		record              func(sample)
	}
	steps := []step{{b.podsweep, "whole", func(s sample) { r.whole = s }}}
	if b.baseline != "" {
		steps = slices.Insert(steps, round%2, step{b.baseline, "whole", func(s sample) { r.baseline = s }})
	}
	if *growth {
		five := slices.Repeat([]step{{b.podsweep, "tenth", func(s sample) { r.tenthCPU += s.cpu / 10 }}}, 5)
		steps = slices.Concat(five, steps, five)
	}
	for _, step := range steps {
		s, err := b.sample(0, append(unlimited(step.podsweep, step.namespace), "--dry-run", "-o", "json")...)
		if err != nil {
			return r, err
		}
		step.record(s)
	}
	return r, nil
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
			s, err := b.sample(0, append(unlimited(b.podsweep, namespace), "--dry-run", "--page-size", size)...)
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
	s, err := b.sample(0, append(unlimited(b.podsweep, namespace), "-o", "json")...)
	fmt.Printf("\n| | %s\n| --- | --- | --- | --- | --- |\n| %d pods removed | %s\n", columns, *most, cells([]sample{s}))
	return errors.Join(err, b.expectNoneFinished(namespace))
}
