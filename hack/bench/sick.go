package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"slices"
	"time"

	"podsweep/internal/testkit/testsick"
)

// A sickRow is a kind of sick neighbour, or none.
type sickRow struct {
	id, name  string
	count     int
	neighbour testsick.Neighbour
	archive   bool
}

func (r sickRow) rowID() string { return r.id }

// sickRows has the slowest first, so that the suite ends sooner.
func sickRows() []sickRow {
	behind, hang := testsick.BehindWebhook, testsick.Hang
	return []sickRow{
		{"hung-owners", "pods in as many namespaces, whose owners' reads hang", 16, testsick.WithHungOwners, false},
		{"hung-kubelet", "pods on a hung kubelet, with the archive", 70, testsick.OnHungKubelet, true},
		{"hung-webhook", "pods behind another namespace's hung webhook", 500, behind(testsick.Webhook{Answer: hang}), false},
		{"hung-label", "pods behind a hung webhook for a label", 500, behind(testsick.Webhook{Answer: hang, Labels: map[string]string{"guarded": "true"}}), false},
		{"hung-30s", "pods behind a hung webhook with a time-out of 30 s", 500, behind(testsick.Webhook{Answer: hang, Timeout: 30 * time.Second}), false},
		{"fails-open", "pods behind a hung webhook that fails open", 500, behind(testsick.Webhook{Answer: hang, FailOpen: true}), false},
		{"budget", "pods under another namespace's budget", 6200, testsick.UnderBudget, false},
		{"budget-among", "pods of many controllers, under a budget in the same namespace", 6200, testsick.UnderBudgetAmongHealthy, false},
		{"denied-429", "pods whose eviction a webhook refuses with 429", 500, testsick.RefusingEviction, false},
		{"denied-500", "pods that a webhook denies with 500", 20, behind(testsick.Webhook{Answer: testsick.Deny(http.StatusInternalServerError)}), false},
	}
}

// A sickResult is the time until the last healthy pod went, unless some are left.
type sickResult struct {
	seconds float64
	left    int
}

// sick times the removal of healthy pods, alone and beside each sick neighbour.
func (b *bench) sick() error {
	all := chosen(sickRows())
	alone := map[bool]int{}
	for _, baseline := range []sickRow{{id: "alone", name: "alone"}, {id: "alone-archive", name: "alone, with the archive", archive: true}} {
		if slices.ContainsFunc(all, func(r sickRow) bool { return r.archive == baseline.archive }) {
			alone[baseline.archive], all = len(all), append(all, baseline)
		}
	}
	if err := b.write("rules.yaml", testsick.Rules); err != nil {
		return err
	}
	results := make([]sickResult, len(all))
	err := runTogether(all, func(i int) (err error) {
		results[i], err = b.sickRun(all[i])
		log.Printf("%s: %.1f s, %d healthy pods left", all[i].id, results[i].seconds, results[i].left)
		return err
	})

	fmt.Printf("\n| %d healthy pods | The last is removed, s | / alone |\n| --- | --- | --- |\n", scaled(1000))
	for i, r := range all {
		result, baseline, name := results[i], results[alone[r.archive]], r.name
		if r.neighbour != nil {
			name = fmt.Sprintf("beside %d %s", scaled(r.count), name)
		}
		switch {
		case result.seconds == 0:
			fmt.Printf("| %s | not measured | |\n", name)
		case result.left > 0:
			fmt.Printf("| %s | %d are left after %.1f | |\n", name, result.left, result.seconds)
		case r.neighbour == nil || baseline.seconds == 0 || baseline.left > 0:
			fmt.Printf("| %s | %.1f | |\n", name, result.seconds)
		default:
			fmt.Printf("| %s | %.1f | %.2f |\n", name, result.seconds, result.seconds/baseline.seconds)
		}
	}
	return err
}

func (b *bench) sickRun(r sickRow) (result sickResult, err error) {
	kit := testsick.New(b.ctx, b.cluster)
	defer kit.Close()
	site, err := kit.Site(r.id, scaled(1000))
	if err == nil && r.neighbour != nil {
		err = r.neighbour(site, scaled(r.count))
	}
	if err != nil {
		return result, err
	}
	await, err := kit.WatchRemoval(site.Healthy)
	if err != nil {
		return result, err
	}
	args := []string{"run", "-n", site.Scope(), "--max-deletes", fmt.Sprint(scaled(2000))}
	if r.archive {
		args = append(args, "--archive-dir", "archive")
	}
	// This is the default time-out of a run.
	ctx, stop := context.WithTimeout(b.ctx, 10*time.Minute)
	defer stop()
	command, start := b.command(ctx, b.cluster.Kubeconfig, args...), time.Now()
	if err := command.Start(); err != nil {
		return result, err
	}
	left, err := await(ctx)
	seconds := time.Since(start).Seconds()
	stop()
	// It has been killed, unless it had ended.
	_ = command.Wait()
	if err = errors.Join(err, b.ctx.Err()); err != nil {
		return result, err
	}
	return sickResult{seconds, left}, nil
}
