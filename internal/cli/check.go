package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/dump"
	"podsweep/internal/report"
	"podsweep/internal/text"
	"podsweep/sweep"
)

const expectAnnotation = "podsweep/expect"

type checkFlags struct {
	dumpFlags
	manifests pathFlag
	strict    strictFlag
}

func checkCommand(streams Streams) *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:   "check [FIXTURE...]",
		Short: "Validate rules and manifests with no cluster, and test on fixtures",
		Long: `Validate rules and manifests with no cluster, and test the rules on fixtures.

A fixture is a file of pods, or a directory of such files. Annotate each pod
with podsweep/expect: delete or keep. Each file is judged separately, and may
also hold the owners and nodes of its pods.`,
		Example: `  # Validate
  podsweep check -f rules.yaml

  # Test, at a fixed time so that the fixtures do not age
  podsweep check -f rules.yaml --at 2026-01-10 fixtures/

  # Check an install's settings, rules and permissions
  kustomize build manifests/overlays/enforcing | podsweep check --manifests - --strict`,
		RunE: func(command *cobra.Command, fixtures []string) error {
			s, err := newSessionWithoutRules(command, streams, interactive)
			var result report.Check
			// Manifests bring their own rules.
			if err == nil && (flags.manifests == "" || len(fixtures) > 0 || typedFlags(command.Flags(), "rules", "presets", "rule") != "") {
				err = s.loadRules(command.Context())
			}
			if err == nil {
				result, err = flags.check(command.Context(), s, fixtures)
			}
			result.Advice = s.adviceForReport(command.Context(), err != nil)
			result.Err = cmp.Or(err, flags.strict.objections(s, nil))
			if err == nil || s.format == "json" {
				if err := s.print(result); err != nil {
					return err
				}
			}
			switch {
			case err != nil && !isUnfinished(err):
				return s.fail(exitUsage, err)
			case !result.Succeeded():
				return s.fail(exitFailed, result.Err)
			}
			return nil
		},
	}
	flags.addFlags(command.Flags())
	command.Flags().Var(&flags.manifests, "manifests", "check each podsweep CronJob in the output of kustomize build or helm template, or in - for standard input")
	flags.strict.addFlag(command.Flags())
	return command
}

func (f checkFlags) check(ctx context.Context, s *session, fixtures []string) (result report.Check, err error) {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	if s.rules != nil {
		result.Rules = s.rules.Names()
	}
	result.Fixtures, err = readUntilDone(ctx, func() ([]report.Fixture, error) { return s.checkFixtures(ctx, fixtures, f.dumpFlags) })
	if err == nil && f.manifests != "" {
		result.CronJobs, err = readUntilDone(ctx, func() ([]report.CronJob, error) { return s.checkManifests(string(f.manifests)) })
	}
	return result, err
}

func (s *session) checkFixtures(ctx context.Context, paths []string, flags dumpFlags) ([]report.Fixture, error) {
	if flags.absentIsGone && len(paths) == 0 {
		return nil, errors.New("--absent-is-gone needs fixtures; name a file or a directory, or leave the flag out")
	}
	var all []report.Fixture
	var errs []error
	for _, path := range paths {
		files, err := s.filesAt(path)
		errs = append(errs, err)
		for _, file := range files {
			fixtures, err := s.checkFile(ctx, file, flags)
			all, errs = append(all, fixtures...), append(errs, err)
		}
	}
	return all, errors.Join(errs...)
}

func (s *session) checkFile(ctx context.Context, file string, flags dumpFlags) ([]report.Fixture, error) {
	// A mistyped field makes "keep" pass for the wrong reason. It is no error,
	// because the pod may come from a newer cluster.
	warn := func(pod, field string) {
		s.log.Warn("a fixture has an unknown field, which is ignored; check its spelling and indentation", "file", file, "pod", pod, "field", field)
	}
	lookups := flags.newLookups()
	onObject := func(o dump.Object) {
		if _, expects := o.Annotations[expectAnnotation]; expects && !o.IsPod() {
			s.log.Warn("only a pod is tested, so the expectation of this object is ignored; check its kind", "file", file, "kind", o.Kind, "name", o.Name)
		}
		lookups.Add(o)
	}
	var fixtures []report.Fixture
	pods := func(yield func(*corev1.Pod, error) bool) {
		for pod, err := range s.readDump(file, onObject, warn) {
			if err == nil {
				var fixture report.Fixture
				fixture, err = fixtureOf(file, pod)
				fixtures = append(fixtures, fixture)
			}
			if !yield(pod, err) {
				return
			}
		}
	}
	result := sweep.Plan(ctx, dumpSource(pods, lookups), s.rules, sweep.Options{AllNamespaces: true, MaxDeletes: sweep.Unlimited, At: lookups.Now, Log: s.log})
	if result.Err != nil {
		return nil, result.Err
	}
	if len(fixtures) == 0 {
		return nil, fmt.Errorf("%s: there is no pod to test; add one with the annotation %s, or give a rules file with -f", file, expectAnnotation)
	}
	verdicts := map[types.NamespacedName]*sweep.Pod{}
	for _, pod := range result.Pods {
		verdicts[types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}] = pod
	}
	for i := range fixtures {
		f := &fixtures[i]
		if f.Verdict = verdicts[f.Pod]; f.Expect == "keep" && f.Verdict != nil && f.Verdict.Undecided() {
			s.log.Warn("a fixture passes only because something is undecided, so it does not test the rules; add what is missing to the file, or pass --absent-is-gone",
				"file", file, "pod", f.Pod.Name, "missing", f.Verdict.Reason())
		}
	}
	return fixtures, nil
}

// fixtureOf refuses a pod that expects nothing, since a mistyped annotation
// would otherwise pass for a test.
func fixtureOf(file string, pod *corev1.Pod) (report.Fixture, error) {
	expect := strings.ToLower(strings.TrimSpace(pod.Annotations[expectAnnotation]))
	if expect != "delete" && expect != "keep" {
		return report.Fixture{}, fmt.Errorf("%s: pod %s expects %s; annotate it with %s: delete or keep", file, text.Quote(pod.Name), text.Quote(expect), expectAnnotation)
	}
	return report.Fixture{File: file, Pod: types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}, Expect: expect}, nil
}
