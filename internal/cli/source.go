package cli

import (
	"errors"
	"io"
	"iter"
	"os"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/config"
	"podsweep/internal/dump"
	"podsweep/sweep"
)

// sourceFlags choose the pods and the time for a command that changes nothing.
type sourceFlags struct {
	from pathFlag
	at   timeFlag
}

func (f *sourceFlags) addFlags(flags *pflag.FlagSet) {
	flags.Var(&f.from, "from", "read the pods from a file that kubectl get -o json or -o yaml wrote, or from - for standard input")
	f.at.addFlag(flags)
}

// open returns the cluster or the dump, and the options to judge it with.
func (f *sourceFlags) open(s *session, scope config.Scope) (sweep.Source, sweep.Options, error) {
	if f.from == "" {
		cluster, scope, err := s.connect(scope)
		if err != nil {
			return nil, sweep.Options{}, err
		}
		opts := s.options(scope)
		opts.At = f.at.Time
		return cluster, opts, nil
	}
	if scope.Selector != "" {
		return nil, sweep.Options{}, errors.New("NAMESPACE_SELECTOR needs a cluster, because a dump of pods has no namespace labels; use --namespace with --from")
	}
	if !scope.IsSet() {
		// Whoever made the dump has chosen the namespaces.
		scope = config.Scope{All: true}
	}
	opts := s.options(scope)
	opts.At, opts.Self = f.at.Time, types.NamespacedName{}
	return sweep.Offline(s.warnOfMissingFields(s.readDump(string(f.from), nil))), opts, nil
}

// A dumpError is bad input, and not a failure of the command.
type dumpError struct{ error }

func isBadDump(err error) bool { return errors.As(err, new(dumpError)) }

func (s *session) readDump(path string, onUnknownField func(pod, field string)) iter.Seq2[*corev1.Pod, error] {
	return func(yield func(*corev1.Pod, error) bool) {
		name, input, err := s.openInput(path)
		if err != nil {
			yield(nil, dumpError{err})
			return
		}
		defer input.Close()
		reader := dump.NewReader(name, input)
		reader.OnUnknownField = onUnknownField
		for pod, err := range reader.Pods() {
			if err != nil {
				err = dumpError{err}
			}
			if !yield(pod, err) {
				return
			}
		}
		if reader.Others > 0 {
			s.log.Warn("skipped objects that are not pods", "file", name, "count", reader.Others)
		}
	}
}

func (s *session) openInput(path string) (name string, input io.ReadCloser, err error) {
	if path == "-" {
		return "stdin", io.NopCloser(s.stdin), s.stdin.reserve(path)
	}
	if input, err = os.Open(path); err != nil {
		err = config.Unreadable(path, err)
	}
	return path, input, err
}

// warnOfMissingFields warns once if a dump may make a pod look older than the
// cluster would.
func (s *session) warnOfMissingFields(pods iter.Seq2[*corev1.Pod, error]) iter.Seq2[*corev1.Pod, error] {
	return func(yield func(*corev1.Pod, error) bool) {
		warned := false
		for pod, err := range pods {
			if !warned && err == nil && pod.ResourceVersion != "" && len(pod.ManagedFields) == 0 {
				warned = true
				s.log.Warn("the dump has no managedFields, so a finished pod may look older than it is; make it with kubectl get --show-managed-fields")
			}
			if !yield(pod, err) {
				return
			}
		}
	}
}
