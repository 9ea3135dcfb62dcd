package rules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"podsweep/internal/duration"
	"podsweep/internal/text"
	"podsweep/internal/yamlnode"
)

// A value is what a file gives for one key. Its methods report what is wrong
// and carry on with a zero result: a set with any problem is never used.
type value struct {
	*yamlnode.Node
	key string
}

// refuse reports a value by its key and text, followed by the complaint.
func (v value) refuse(complaint string) {
	v.Fail(v.key + " " + text.Quote(v.Text) + " " + complaint)
}

// warn reports a value that is allowed, but more likely a mistake than not.
func (v value) warn(complaint string) {
	v.Warn(v.key + " " + text.Quote(v.Text) + " " + complaint)
}

// word returns a single value without the space around it.
func (v value) word() (string, bool) {
	ok := v.Is(yamlnode.Scalar, v.key)
	return strings.TrimSpace(v.Text), ok
}

// anyOf reads a value, or each value of a list.
func anyOf[T any](v value, read func(value) T) []T {
	var all []T
	for _, item := range v.Each() {
		all = append(all, read(value{item, v.key}))
	}
	return all
}

// choice returns the option that v names, in any letter case.
func (v value) choice(options ...string) string {
	word, ok := v.word()
	for _, option := range options {
		if strings.EqualFold(word, option) {
			return option
		}
	}
	if strings.Contains(word, ",") {
		v.refuse("is not one value; where several are allowed, write a list: [a, b]")
	} else if ok {
		v.FailUnknown(v.key, options)
	}
	return ""
}

func (v value) choices(options ...string) []string {
	return anyOf(v, func(item value) string { return item.choice(options...) })
}

func (v value) duration() time.Duration {
	word, ok := v.word()
	d, err := duration.Parse(word)
	if ok && err != nil {
		v.Fail(v.key + " " + err.Error())
	}
	return d
}

func (v value) integer() int32 {
	word, ok := v.word()
	n, err := strconv.ParseInt(word, 10, 32)
	if ok && err != nil {
		v.refuse("is not a whole number of 32 bits; write digits only, and [1, 2] where several are allowed")
	}
	return int32(n)
}

func (v value) positive() int32 {
	word, ok := v.word()
	n, err := strconv.ParseInt(word, 10, 32)
	if ok && (err != nil || n < 1) {
		v.refuse("must be a whole number, 1 or more")
	}
	return int32(n)
}

// checked returns a word that passes one of Kubernetes' own name checks.
func (v value) checked(check func(string) []string, fix string) string {
	word, ok := v.word()
	if ok && len(check(word)) > 0 {
		v.refuse("can never match; " + fix)
	}
	return word
}

// An alphabet is what the text that a glob is matched against is made of.
type alphabet struct {
	glob        *regexp.Regexp
	description string
}

var (
	podNameAlphabet = newAlphabet(`a-z0-9.`, "a name of lower-case letters, digits, dots and hyphens")
	nameAlphabet    = newAlphabet(`a-z0-9`, "a name of lower-case letters, digits and hyphens")
	reasonAlphabet  = newAlphabet(`\w.`, "one word")
)

func newAlphabet(class, description string) alphabet {
	return alphabet{regexp.MustCompile(fmt.Sprintf(`^([*?%s-]|\[\^?[%[1]s-]+\])+$`, class)), description}
}

type globs []string

func (v value) globs(of alphabet) globs {
	return anyOf(v, func(item value) string { return item.glob(of) })
}

func (v value) glob(of alphabet) string {
	pattern, ok := v.word()
	_, err := path.Match(pattern, "")
	switch {
	case !ok:
	case strings.HasPrefix(pattern, "!"):
		v.refuse(`cannot be negated with "!"; put it under unless`)
	case strings.ContainsAny(pattern, ", "):
		v.refuse("can never match; write several values as a list: [a, b]")
	case strings.Contains(pattern, ".*"):
		v.refuse(`looks like a regular expression; in a glob, * alone stands for anything, and ".?*" for a dot and more`)
	case err != nil || !of.glob.MatchString(pattern):
		v.refuse(fmt.Sprintf("can never match; write %s, with the globs *, ?, [a-z] and [^a-z] rather than a regular expression", of.description))
	case strings.Trim(pattern, "-.") != pattern:
		v.refuse("can never match; a glob must fit the whole name, so add * for the rest")
	}
	return pattern
}

func (g globs) match(name string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool {
		// The loader has checked the pattern.
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func (g globs) isWildcard() bool { return len(g) == 1 && g[0] == "*" }
