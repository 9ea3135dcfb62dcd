package main

import (
	"fmt"
	"log"
	"slices"
)

// The bounds of a survey: its peak memory, and its CPU time over that of a plan.
const surveyMiB, surveyCPU = 96, 1.5

// survey prints its row of the scale suite, and returns a note on the bounds. The
// survey and the plan that it is compared with take turns to go first.
func (b *bench) survey(row scaleRow) (note string, err error) {
	if err := b.write("rules.yaml", row.rules); err != nil {
		return "", err
	}
	commands := [][]string{{"survey"}, {"plan", "-f", "rules.yaml"}}
	samples := map[string][]sample{}
	for round := range min(*rounds, 3) {
		for turn := range commands {
			command := commands[(round+turn)%len(commands)]
			s, err := b.sample(0, slices.Concat([]string{b.podsweep}, command, []string{"-n", "whole", "-o", "json"})...)
			if err != nil {
				return "", err
			}
			log.Printf("round %d, %s: %.2f s", round+1, command[0], s.wall)
			samples[command[0]] = append(samples[command[0]], s)
		}
	}
	surveys := samples["survey"]
	fmt.Printf("| %s | %s not measured |\n", row.name, cells(surveys))
	peaks, cpus := values(surveys, mib), ratios(surveys, samples["plan"], cpu)
	return fmt.Sprintf("\n%s. Peak MiB: %s; at most %d in each round: %s\nCPU / that of a plan: %s; at most %g in each round: %s\n",
		row.name, spread(peaks, 0), surveyMiB, yesOrNo(slices.Max(peaks) <= surveyMiB), spread(cpus, 2), surveyCPU, yesOrNo(slices.Max(cpus) <= surveyCPU)), nil
}
