package main

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"podsweep/internal/testpod"
)

// hundredRules cannot be narrowed on the server, and match one pod in a hundred.
func hundredRules() string {
	rules := "rules:\n- {name: one-team, labels: team=team-7, olderThan: 1h}\n"
	for i := range 99 {
		rules += fmt.Sprintf("- {name: r%d, podName: automation-job-*, labels: 'ansible-awx,other-%[1]d!=x', olderThan: %dd}\n", i, 30+i)
	}
	return rules
}

// scale compares dry runs over many finished pods and over a tenth of them.
func (b *bench) scale() error {
	sizes := map[string]int{"tenth": *most / 10, "whole": *most}
	for namespace, count := range sizes {
		if err := errors.Join(b.cluster.CreateNamespace(b.ctx, namespace, nil), b.cluster.Seed(b.ctx, pods(namespace, count, testpod.Succeeded, every))); err != nil {
			return err
		}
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
		samples := map[string][]sample{}
		for range min(*rounds, 3) {
			for namespace := range sizes {
				s, err := b.sample(0, append(b.unlimited("run", namespace), "--dry-run", "-o", "json")...)
				if err != nil {
					return err
				}
				log.Printf("%s, %s: %.2f s", c.name, namespace, s.wall)
				samples[namespace] = append(samples[namespace], s)
			}
		}
		fmt.Printf("| %s | %s %s |\n", c.name, cells(samples["whole"]), spread(ratios(samples["whole"], samples["tenth"], cpu), 1))
	}
	return nil
}

// drain really removes all the pods, once.
func (b *bench) drain() error {
	const namespace = "drain"
	err := errors.Join(b.write("rules.yaml", finishedRules), b.cluster.CreateNamespace(b.ctx, namespace, nil),
		b.cluster.Seed(b.ctx, pods(namespace, *most, testpod.Succeeded, every)))
	if err != nil {
		return err
	}
	s, err := b.sample(0, append(b.unlimited("run", namespace), "-o", "json")...)
	fmt.Printf("\n| | %s\n| --- | --- | --- | --- | --- |\n| %d pods removed | %s\n", columns, *most, cells([]sample{s}))
	return errors.Join(err, b.expectNoneFinished(namespace))
}

// input measures an idle run, and the refusal of input past each limit.
func (b *bench) input() error {
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 20 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	fmt.Printf("\n| Input | %s\n| --- | --- | --- | --- | --- |\n", columns)
	for _, c := range []struct {
		name, args, content string
		status              int
	}{
		{"nothing to do", "run -f input", "presets: [awx, airflow, argo]", 0},
		{"rules of 200 MiB", "check -f input", strings.Repeat("#", 200<<20), 2},
		{"1 MiB of tiny values", "check -f input", "rules: [" + strings.Repeat("a,", 500_000) + "]", 2},
		{"the most values that are parsed", "check -f input", "rules: {" + strings.Repeat("a,", 99_000) + "}", 2},
		{"runaway aliases", "check -f input", aliases, 2},
		{"a JSON pod of 200 MiB", "plan --presets awx --from input", `{"items": [{"kind": "` + strings.Repeat("x", 200<<20), 2},
		{"a YAML pod of 200 MiB", "plan --presets awx --from input", "spec:\n" + strings.Repeat("- x\n", 50<<20), 2},
	} {
		if err := b.write("input", c.content); err != nil {
			return err
		}
		var samples []sample
		for range *rounds {
			s, err := b.sample(c.status, append([]string{b.podsweep}, strings.Fields(c.args)...)...)
			if err != nil {
				return err
			}
			samples = append(samples, s)
		}
		fmt.Printf("| %s | %s\n", c.name, cells(samples))
	}
	return nil
}
