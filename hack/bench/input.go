package main

import (
	"fmt"
	"strings"
)

// input measures an idle run, and the refusal of input past each limit.
func (b *bench) input() error {
	const plan = "plan --presets awx --from input"
	const check = "check --manifests input"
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
		{"a JSON pod of 200 MiB", plan, `{"items": [{"kind": "` + strings.Repeat("x", 200<<20), 2},
		{"a YAML pod of 200 MiB", plan, "spec:\n" + strings.Repeat("- x\n", 50<<20), 2},
		{"a YAML dump of 1 MB with 900 aliases", plan, "a: &a " + strings.Repeat("x", 1_000_000) + "\nb: [" + strings.Repeat("*a,", 900) + "]", 2},
		{"a dump with runaway aliases", plan, aliases, 2},
		{"a JSON pod with 2.6 million containers", plan, `{"spec": {"containers": [` + strings.Repeat("{},", 2_600_000) + "{}]}}", 2},
		{"a YAML pod with 2.6 million containers", plan, "spec: {containers: [" + strings.Repeat("{},", 2_600_000) + "]}", 2},
		{"the most YAML containers that are parsed", plan, "spec: {containers: [" + strings.Repeat("{a},", 62_000) + "]}", 2},
		{"a dump nested 4 million deep", plan, "a: " + strings.Repeat("[", 4<<20), 2},
		{"20 MiB of empty documents", plan, strings.Repeat("---\n", 5<<20), 2},
		{"20 MiB of blank lines", plan, strings.Repeat("\n", 20<<20), 2},
		{"manifests with runaway aliases", check, aliases, 2},
		{"manifests with 4,900 nested Lists", check, strings.Repeat(`{"kind": "List", "items": [`, 4900) + strings.Repeat("]}", 4900), 2},
		{"a manifest of 15 MiB", check, "a: [" + strings.Repeat("x,", 15<<19) + "]", 2},
		{"/dev/zero as a dump", "plan --presets awx --from /dev/zero", "", 2},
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
