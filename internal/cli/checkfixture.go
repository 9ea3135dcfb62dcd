package cli

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/dump"
	"podsweep/internal/report"
	"podsweep/internal/text"
	"podsweep/sweep"
)

const expectAnnotation = "podsweep/expect"

// A fixtureFile gathers what the objects of one file expect.
type fixtureFile struct {
	session  *session
	path     string
	lookups  *dump.Lookups
	fixtures []report.Fixture
	// err is the first bad expectation.
	err error
}

func (s *session) checkFile(ctx context.Context, path string, flags dumpFlags) ([]report.Fixture, error) {
	file := &fixtureFile{session: s, path: path, lookups: flags.newLookups()}
	source := dumpSource(&dump.Lists{Lookups: file.lookups, Read: file.read})
	result := sweep.Plan(ctx, source, s.rules, sweep.Options{AllNamespaces: true, MaxDeletes: sweep.Unlimited, At: file.lookups.Now, Log: s.log})
	if err := cmp.Or(file.err, result.Err); err != nil {
		return nil, err
	}
	if len(file.fixtures) == 0 {
		return nil, fmt.Errorf("%s: there is no pod or Job to test; add one with the annotation %s, or give a rules file with -f", path, expectAnnotation)
	}
	verdicts := map[string]map[types.NamespacedName]*sweep.Pod{"Pod": byName(result.Pods), "Job": byName(result.Jobs)}
	for i := range file.fixtures {
		f := &file.fixtures[i]
		if f.Verdict = verdicts[f.Kind][f.NamespacedName]; f.Expect == "keep" && f.Verdict != nil && f.Verdict.Undecided() {
			s.log.Warn("a fixture passes only because something is undecided, so it does not test the rules; add what is missing to the file, or pass --absent-is-gone",
				"file", path, strings.ToLower(f.Kind), f.Name, "missing", f.Verdict.Reason())
		}
	}
	return file.fixtures, nil
}

func byName(verdicts []*sweep.Pod) map[types.NamespacedName]*sweep.Pod {
	named := map[types.NamespacedName]*sweep.Pod{}
	for _, v := range verdicts {
		named[types.NamespacedName{Namespace: v.Namespace, Name: v.Name}] = v
	}
	return named
}

func (f *fixtureFile) read(_ context.Context, onJob jobFunc) iter.Seq2[*corev1.Pod, error] {
	return f.session.readDump(f.path, f.add, func(reader *dump.Reader) {
		reader.OnJob, reader.JobsSuffice = onJob, true
		// A mistyped field makes "keep" pass for the wrong reason. It is no error,
		// because the object may come from a newer cluster.
		reader.OnUnknownField = func(kind, name, field string) {
			f.session.log.Warn("a fixture has an unknown field, which is ignored; check its spelling and indentation", "file", f.path, kind, name, "field", field)
		}
	})
}

// add refuses a pod that expects nothing, since a mistyped annotation would
// otherwise pass for a test. A Job may be there only as an owner.
func (f *fixtureFile) add(o dump.Object) {
	f.lookups.Add(o)
	switch _, expects := o.Annotations[expectAnnotation]; {
	case o.IsPod():
		f.expect("Pod", "pod", o)
	case expects && o.IsJob():
		f.expect("Job", "Job", o)
	case expects:
		f.session.log.Warn("only a pod or a Job is tested, so the expectation of this object is ignored; check its kind", "file", f.path, "kind", o.Kind, "name", o.Name)
	}
}

func (f *fixtureFile) expect(kind, noun string, o dump.Object) {
	expect := strings.ToLower(strings.TrimSpace(o.Annotations[expectAnnotation]))
	if expect != "delete" && expect != "keep" && f.err == nil {
		f.err = fmt.Errorf("%s: %s %s expects %s; annotate it with %s: delete or keep", f.path, noun, text.Quote(o.Name), text.Quote(expect), expectAnnotation)
	}
	name := types.NamespacedName{Namespace: cmp.Or(o.Namespace, metav1.NamespaceDefault), Name: o.Name}
	f.fixtures = append(f.fixtures, report.Fixture{File: f.path, Kind: kind, NamespacedName: name, Expect: expect})
}
