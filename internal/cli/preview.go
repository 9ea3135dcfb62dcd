package cli

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/config"
	"podsweep/internal/dump"
	"podsweep/internal/duration"
	"podsweep/internal/text"
	"podsweep/sweep"
)

// A preview holds the flags of the commands that only look.
type preview struct {
	from path
	at   moment
}

func (p *preview) addFlags(flags *pflag.FlagSet) {
	flags.Var(&p.from, "from", "read the pods from what kubectl get -o json or -o yaml printed, or from - for standard input")
	p.at.addFlag(flags)
}

// open returns the cluster or the dump, and the options to judge it with.
func (p *preview) open(s *session) (source sweep.Source, opts sweep.Options, err error) {
	if p.from == "" {
		source, err = s.connect()
	} else if s.NamespaceSelector != "" {
		err = errors.New("NAMESPACE_SELECTOR needs a cluster, since a dump of pods has no labels of namespaces; use --namespace with --from")
	}
	opts = s.options()
	opts.At = p.at.Time
	if p.from == "" || err != nil {
		return source, opts, err
	}
	opts.Self = types.NamespacedName{}
	if len(opts.Namespaces) == 0 && !opts.AllNamespaces {
		// Whoever made the dump has chosen the namespaces.
		opts.AllNamespaces, opts.ExcludeNamespaces = true, nil
	}
	return sweep.Offline(s.warnOfMissingFields(s.readDump(string(p.from), nil))), opts, nil
}

// A dumpError is bad input, as against a failure of the command.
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
			s.log.Warn("passed over objects that are not pods", "file", name, "count", reader.Others)
		}
	}
}

func (s *session) openInput(path string) (name string, input io.ReadCloser, err error) {
	if path == "-" {
		return "stdin", io.NopCloser(s.stdin), s.stdin.claim(path)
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

// A path is a flag that must not be empty or repeated: a shell variable that
// is unset would turn a look at a file into one at the cluster.
type path string

func (p *path) String() string { return string(*p) }
func (*path) Type() string     { return "path" }

func (p *path) Set(value string) error {
	if value == "" || *p != "" {
		return errors.New("give exactly one path")
	}
	*p = path(value)
	return nil
}

// A moment is the value of --at.
type moment struct{ time.Time }

func (m *moment) addFlag(flags *pflag.FlagSet) {
	flags.Var(m, "at", "judge as at this time: 2026-01-02T15:04:05Z, 2026-01-02 (midnight UTC), or +2d from now")
}

func (*moment) String() string { return "" }
func (*moment) Type() string   { return "time" }

func (m *moment) Set(value string) error {
	value = strings.TrimSpace(value)
	if later, relative := strings.CutPrefix(value, "+"); relative {
		d, err := duration.Parse(later)
		m.Time = time.Now().Add(d)
		return err
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, strings.ToUpper(strings.Replace(value, " ", "T", 1))); err == nil && !t.IsZero() {
			m.Time = t
			return nil
		}
	}
	return fmt.Errorf("%s is not a time; write 2026-01-02T15:04:05Z with its zone, 2026-01-02, or +2d", text.Quote(value))
}
