package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A row is a line of some suite's table, which -rows can name.
type row interface{ rowID() string }

func idsOf[R row](all []R) (ids []string) {
	for _, r := range all {
		ids = append(ids, r.rowID())
	}
	return ids
}

func allRowIDs() []string {
	return slices.Concat(idsOf(scaleRows()), idsOf(sizeRows()), idsOf(sickRows()), idsOf(fixedSeatRows()), idsOf(markRows()))
}

func checkRows() error {
	for id := range strings.SplitSeq(*rows, ",") {
		if *rows != "" && !slices.Contains(allRowIDs(), id) {
			return fmt.Errorf("-rows: there is no row %q; choose from %s", id, strings.Join(allRowIDs(), ","))
		}
	}
	return nil
}

// chosen returns the rows that -rows names, or all if it names none of them.
func chosen[R row](all []R) []R {
	named := slices.DeleteFunc(slices.Clone(all), func(r R) bool { return !slices.Contains(strings.Split(*rows, ","), r.rowID()) })
	if len(named) == 0 {
		return all
	}
	return named
}

// scaled applies -fraction to a count.
func scaled(count int) int { return max(1, int(float64(count)**fraction)) }

// runTogether starts the rows in order, and keeps to -together. A row that fails
// does not stop the others.
func runTogether[R row](all []R, run func(i int) error) error {
	var running sync.WaitGroup
	slots, errs := make(chan struct{}, max(1, *together)), make([]error, len(all))
	for i, r := range all {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			if err := run(i); err != nil {
				errs[i] = fmt.Errorf("%s: %w", r.rowID(), err)
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

func yesOrNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}
