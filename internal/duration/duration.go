// Package duration reads and writes lengths of time such as 1h30m and 7d.
package duration

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	human "k8s.io/apimachinery/pkg/util/duration"

	"podsweep/internal/text"
)

// Parse reads whole numbers with units, largest first. A bare number is
// refused, 0 included: it could mean seconds or days.
func Parse(s string) (time.Duration, error) {
	s = strings.TrimSpace(s)
	if _, err := strconv.ParseUint(s, 10, 64); err == nil {
		return 0, fmt.Errorf("%s has no unit; write %ss, %[2]sm, %[2]sh or %[2]sd", text.Quote(s), text.Clip(s, 20))
	}
	d, err := model.ParseDuration(s)
	if err == nil {
		return time.Duration(d), nil
	}
	fix := "write whole numbers with units, largest first and with no spaces, such as 90s, 1h30m, 7d or 2w"
	if _, err := model.ParseDuration(strings.ToLower(s)); err == nil {
		fix = "units are lower case, and m means minutes"
	} else if strings.Contains(err.Error(), "out of range") {
		fix = "the longest is 290 years"
	}
	return 0, fmt.Errorf("%s is not a duration; %s", text.Quote(s), fix)
}

// Format writes d exactly, in the form that Parse reads.
func Format(d time.Duration) string {
	return model.Duration(d).String()
}

// Age rounds d the way kubectl's AGE column does.
func Age(d time.Duration) string {
	return human.HumanDuration(max(d, 0))
}
