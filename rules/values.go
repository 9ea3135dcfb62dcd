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
)

// A value is what a file gives for one key. Its methods report what is wrong
// and carry on with a zero result: a set with any problem is never used.
type value struct {
	*node
	key string
}

// refuse reports a value by its key and text, followed by the complaint.
func (v value) refuse(complaint string) {
	v.fail(v.key + " " + text.Quote(v.text) + " " + complaint)
}

// word returns a single value without the space around it.
func (v value) word() (string, bool) {
	ok := v.is(scalarNode, v.key)
	return strings.TrimSpace(v.text), ok
}

// anyOf reads a value, or each value of a list.
func anyOf[T any](v value, read func(value) T) []T {
	var all []T
	for _, item := range v.each() {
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
	if ok {
		v.failUnknown(v.key, options)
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
		v.fail(v.key + " " + err.Error())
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
	nameAlphabet   = alphabet{regexp.MustCompile(`^([a-z0-9.*?-]|\[\^?[a-z0-9.-]+\])+$`), "lower-case letters, digits, - and ."}
	reasonAlphabet = alphabet{regexp.MustCompile(`^([\w.*?-]|\[\^?[\w.-]+\])+$`), "one word"}
)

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
	case err != nil || !of.glob.MatchString(pattern):
		v.refuse(fmt.Sprintf("can never match; write %s, with the globs *, ? and [a-z] rather than a regular expression", of.description))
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
