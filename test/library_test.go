package test

import (
	"math"
	"testing"

	"podsweep/rules"
	"podsweep/sweep"
)

func TestAGoCallerCannotWidenAPlan(t *testing.T) {
	w := newWorld(t)
	w.seed(leaks(4)...)
	cluster := must(sweep.Connect(w.cluster.Config, sweep.Limits{Rate: math.Inf(1), Concurrency: 4, PageSize: 500}))
	set := must(rules.Load([]rules.Source{{Name: "rules.yaml", Data: []byte(finishedRules)}}, nil))
	opts := sweep.Options{Namespaces: []string{w.namespace}, MaxDeletes: 2}
	plan := sweep.Plan(w.Context(), cluster, set, opts)
	plan.Pods[0].Outcome, opts.MaxDeletes = sweep.Kept, sweep.Unlimited
	sweep.Apply(w.Context(), plan, opts)
	w.expectLeft("leak-000", "leak-002", "leak-003")
}
