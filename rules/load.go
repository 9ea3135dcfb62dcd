// Package rules compiles rules files and judges pods by them. It touches no
// cluster and reads no clock: a verdict depends on the pod, the facts and the
// time that it is given.
package rules

import (
	"errors"
	"fmt"
	"slices"

	"podsweep/internal/text"
)

// MaxBytes is the most that the sources of one Set may hold together.
const MaxBytes = 1 << 20

const maxRules = 1000

// A Source is the content of one rules file, and its name for errors.
type Source struct {
	Name string
	Data []byte
}

// A Set is compiled rules. It is safe for concurrent use.
type Set struct {
	// rules has the files' own rules first, then the presets'.
	rules    []*rule
	byAction map[action][]*rule
	ranks    bool
	warnings []string
}

// Load compiles the sources and the named presets into one Set. Any mistake
// refuses the whole: the error has one line for each, with its place and fix.
func Load(sources []Source, presets []string) (*Set, error) {
	var l loader
	size := 0
	for _, source := range sources {
		if size += len(source.Data); size > MaxBytes {
			return nil, fmt.Errorf("%s:1:1: the rules are larger than the limit of 1 MiB; check that this is a rules file", text.Safe(source.Name))
		}
	}
	for _, source := range sources {
		l.readFile(source)
	}
	// A file that came out empty may have lost its keep rules, so presets from
	// elsewhere do not make up for it.
	if len(sources) > 0 && len(l.nodes) == 0 && len(l.presets) == 0 && l.err() == nil {
		position{l.files[0], 1, 1}.fail("there is no rule at all; add rules, or presets such as presets: [jobs]")
	}
	var errs []error
	for _, name := range presets {
		errs = append(errs, l.usePreset(name))
	}
	if len(sources) == 0 && len(presets) == 0 {
		errs = append(errs, errors.New("there is no rule at all; give a rules file or a preset"))
	}
	set := l.compile()
	if err := errors.Join(append(errs, l.err())...); err != nil {
		return nil, err
	}
	for _, f := range l.files {
		set.warnings = append(set.warnings, f.warnings...)
	}
	return set, nil
}

type loader struct {
	yaml      yamlReader
	files     []*file
	nodes     []*node
	presets   []string
	overrides []override
}

func (l *loader) err() error {
	var errs []error
	for _, f := range l.files {
		errs = append(errs, f.err())
	}
	return errors.Join(errs...)
}

func (l *loader) parse(source Source) *node {
	f := &file{name: source.Name}
	l.files = append(l.files, f)
	return l.yaml.read(f, source.Data)
}

func (l *loader) readFile(source Source) {
	root := l.parse(source)
	if root == nil || root.kind == brokenNode {
		return
	}
	if root.kind != mappingNode {
		root.fail(fmt.Sprintf("the file holds %s; it must be a mapping with the keys version, presets and rules", root.kind))
		return
	}
	if root.get("apiVersion") != nil && root.get("kind") != nil {
		root.fail("this is a Kubernetes manifest; give the rules file itself, with the keys version, presets and rules")
		return
	}
	for _, f := range root.fields {
		switch f.key.text {
		case "version":
			v := value{f.value, "version"}
			if word, ok := v.word(); ok && word != "1" {
				v.refuse("is not known to this podsweep; write version: 1, or upgrade")
			}
		case "presets":
			for _, item := range listItems(f, "presets: [awx]") {
				l.readPresetEntry(item)
			}
		case "rules":
			l.nodes = append(l.nodes, listItems(f, `start each rule with "- "`)...)
		default:
			f.key.failUnknown("key", []string{"version", "presets", "rules"})
		}
	}
}

// listItems lets a list be empty, as it is when every item is commented out.
func listItems(f field, fix string) []*node {
	if kind := f.value.kind; kind == scalarNode || kind == mappingNode {
		f.value.fail(fmt.Sprintf("%s is %s; it must be a list: %s", f.key.text, kind, fix))
	}
	return f.value.items
}

func (l *loader) compile() *Set {
	if len(l.nodes) > maxRules {
		l.nodes[maxRules].fail(fmt.Sprintf("more than the limit of %d rules; merge rules with lists or selectors", maxRules))
		return nil
	}
	set := &Set{byAction: map[action][]*rule{}}
	named := map[string]*node{}
	for _, n := range append(l.nodes, l.presetRules()...) {
		if !n.is(mappingNode, "the rule") {
			continue
		}
		r := compileRule(n)
		if first := named[r.name]; first != nil && r.name != "" {
			failRepeatedName(first, n.get("name"), r.name)
		}
		named[r.name] = n.get("name")
		r.order = len(set.rules)
		set.rules = append(set.rules, r)
		set.byAction[r.action] = append(set.byAction[r.action], r)
		set.ranks = set.ranks || r.newest > 0
	}
	return set
}

func failRepeatedName(first, second *node, name string) {
	// The mistake is the user's, so it is shown in the user's file.
	if isPresetFile(second.file) {
		first, second = second, first
	}
	second.fail(fmt.Sprintf("the name %s is also used at %s; give each rule its own", text.Quote(name), first.position))
}

// Warnings returns a line for each value that is allowed, but looks mistaken.
func (set *Set) Warnings() []string { return slices.Clone(set.warnings) }

// Names returns the names of the rules, in order.
func (set *Set) Names() []string {
	names := make([]string, len(set.rules))
	for i, r := range set.rules {
		names[i] = r.name
	}
	return names
}
