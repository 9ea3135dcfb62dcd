// Package sweep finds the pods that a set of rules matches, and removes them.
//
// A sweep has two steps. [Plan] scans a [Source], has package rules judge each
// pod, and returns a [Result] with an [Outcome] and a reason for every match.
// It changes nothing. [Apply] then removes the pods that the plan shows as
// [WouldDelete], and writes what became of each into the same Result:
//
//	cluster, err := sweep.Connect(config, sweep.Limits{Rate: 20, Concurrency: 32, PageSize: 500})
//	...
//	opts := sweep.Options{Namespaces: []string{"ci"}, MaxDeletes: 1000}
//	result := sweep.Plan(ctx, cluster, set, opts)
//	sweep.Apply(ctx, result, opts)
//	if !result.Succeeded() {
//		...
//	}
//
// Between the two steps you may narrow the plan: drop a pod from Result.Pods,
// or set its Outcome to [Kept]. Nothing that you do there can widen it.
//
// [Offline] makes a Source of pods that come from a file or a test; such a plan
// cannot be applied. [Explain] shows every step of the verdict on one pod, and
// [Compare] shows where two sets of rules differ. All use the same scan.
package sweep
