package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"podsweep/internal/kube"
	"podsweep/internal/text"
)

// maxListErrors is how many lists get an error of their own. Result.LeftOut has all.
const maxListErrors = 5

var errListTimeOver = errors.New("the time for listing (three quarters of PODSWEEP_TIMEOUT) ran out")

// A listError is a list of a cluster's pods that did not reach its end.
type listError struct {
	namespace string
	err       error
	// instead has the namespaces to try one by one, if a list of all was forbidden.
	instead []string
}

func (e listError) Unwrap() error { return e.err }

func (e listError) Error() string {
	return fmt.Sprintf("cannot list the pods of %s, so none there are removed: %s", cmp.Or(e.namespace, "all namespaces"), e.err)
}

// A jobListError is a list of a cluster's Jobs that did not reach its end. The pods there are still judged.
type jobListError struct {
	namespace string
	err       error
}

func (e jobListError) Unwrap() error { return e.err }

func (e jobListError) Error() string {
	return fmt.Sprintf("cannot list the Jobs of %s, so no Job there is removed: %s", cmp.Or(e.namespace, "all namespaces"), kube.Describe(e.err))
}

// endsList is true if the pods cannot be listed either.
func (e jobListError) endsList(ctx context.Context) bool {
	return ctx.Err() != nil || errors.Is(e.err, kube.ErrServerDown)
}

// noteJobFailure is called with mu held.
func (s *scan) noteJobFailure(failure jobListError) {
	var err error = failure
	if kube.IsForbidden(failure.err) {
		err = fmt.Errorf("%w; %s", err, s.opts.adviseOnPermission(""))
		s.refusedReads[Permission{failure.namespace, "list", "jobs.batch"}] = true
	}
	if s.jobFailures++; s.jobFailures <= maxListErrors {
		s.errs = append(s.errs, err)
	} else if s.jobFailures == maxListErrors+1 {
		s.errs = append(s.errs, errors.New("cannot list the Jobs of other namespaces either"))
	}
}

// An unfinishedError is a list that was ended, or never begun, because the scan was over.
type unfinishedError struct {
	cause     error
	lastFault string
}

func (e unfinishedError) Error() string { return "not listed to the end: " + e.cause.Error() }

// noteFailures leaves the namespaces out, and sums their errors up. runEnded is
// nil unless the whole run is over.
func (s *scan) noteFailures(failures map[string]error, runEnded error) {
	var failed, late int
	var lastFault string
	for _, namespace := range slices.Sorted(maps.Keys(failures)) {
		err := failures[namespace]
		if unfinished, ok := errors.AsType[unfinishedError](err); ok {
			s.leaveOut(namespace, err.Error())
			lastFault = cmp.Or(lastFault, unfinished.lastFault)
			if runEnded != nil || errors.Is(unfinished.cause, errListTimeOver) {
				late++
			}
			continue
		}
		failure, _ := errors.AsType[listError](err)
		s.leaveOut(namespace, "cannot list its pods: "+kube.Describe(cmp.Or(failure.err, err)))
		if kube.IsForbidden(err) {
			err = fmt.Errorf("%w; %s", err, s.opts.adviseOnPermission(""))
		}
		if failed++; failed <= maxListErrors {
			s.errs = append(s.errs, err)
		}
	}
	if failed > maxListErrors {
		s.errs = append(s.errs, fmt.Errorf("cannot list the pods of %s either; -o json names each", text.Count(failed-maxListErrors, "other namespace")))
	}
	switch {
	case late == 0:
	case runEnded != nil:
		s.errs = append(s.errs, fmt.Errorf("%w before the scan finished, so nothing is removed%s", runEnded, lastFault))
	default:
		s.errs = append(s.errs, fmt.Errorf("%w before the scan finished, so nothing is removed in %s; raise PODSWEEP_TIMEOUT or PODSWEEP_CONCURRENCY%s",
			errListTimeOver, text.Count(late, "namespace"), lastFault))
	}
}
