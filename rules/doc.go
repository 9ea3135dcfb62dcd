// Package rules compiles rules files and judges pods by them. It touches no
// cluster and reads no clock: the caller supplies the pods, the time, and the
// answers about owners and nodes. The language is described in docs/rules.md.
//
// To judge pods:
//
//  1. [Load] compiles rules files and presets into a [Set].
//  2. [Set.NewEvaluator] returns an [Evaluator] for one list of pods. It takes
//     a [Resolver], which looks up owners and nodes when a rule needs them.
//  3. [Evaluator.Add] takes each pod, with a function that receives its [Verdict].
//  4. [Evaluator.Finish] gives out the verdicts that are left.
//
// A verdict may come later than the Add of its pod. Look-ups are made in
// batches, and whether a pod is among the newest depends on the pods that
// follow it. But each verdict is final, and comes once.
//
// Remove a pod only if [Decision.Removes] says so. What cannot be decided is
// kept: a failed look-up gives [Block] or [Keep], and never causes a removal.
//
// [Evaluator.Explain] shows what each condition and guard found. [Selectors]
// narrows the list to the pods that matter, and [Set.Needs] says which
// permissions the rules need. Package sweep does all this against a cluster.
//
// To follow a pod through the code, read evaluator.go and then judge.go.
package rules
