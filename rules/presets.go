package rules

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"podsweep/internal/text"
)

//go:embed presets/*.yaml
var presetFiles embed.FS

const presetFilePrefix = "preset "

func isPresetFile(f *file) bool { return strings.HasPrefix(f.name, presetFilePrefix) }

// PresetNames returns the names of the built-in presets, sorted.
func PresetNames() []string {
	// The directory is embedded, so it can be read.
	entries, _ := presetFiles.ReadDir("presets")
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

// Preset returns a built-in preset as a rules file. Its first line is a
// comment that sums it up.
func Preset(name string) ([]byte, error) {
	names := PresetNames()
	if slices.Contains(names, name) {
		return presetFiles.ReadFile("presets/" + name + ".yaml")
	}
	if guess := text.Closest(name, names); guess != "" {
		return nil, fmt.Errorf("unknown preset %s; did you mean %q?", text.Quote(name), guess)
	}
	return nil, fmt.Errorf("unknown preset %s; write one of: %s", text.Quote(name), strings.Join(names, ", "))
}

// An override changes a whole preset, or one of its rules.
type override struct {
	// target is "awx" or "awx/failed".
	target *node
	fields []field
}

func (l *loader) usePreset(name string) error {
	_, err := Preset(name)
	if err == nil && !slices.Contains(l.presets, name) {
		l.presets = append(l.presets, name)
	}
	return err
}

func (l *loader) readPresetEntry(n *node) {
	o := override{target: n}
	if len(n.fields) > 0 {
		o = readOverride(n)
	}
	if o.target == nil || !o.target.is(scalarNode, "the preset's name") {
		return
	}
	preset, _, oneRule := strings.Cut(o.target.text, "/")
	if err := l.usePreset(preset); err != nil {
		o.target.fail(err.Error())
		return
	}
	if oneRule && len(n.fields) <= 1 {
		o.target.fail(fmt.Sprintf("one rule of a preset is named only to override it, which brings in the whole preset; write %s, or add olderThan or action", preset))
	}
	if len(o.fields) == 0 {
		return
	}
	for _, other := range l.overrides {
		if other.target.text == o.target.text {
			o.target.fail(fmt.Sprintf("%s is also overridden at %s; merge the two", text.Quote(o.target.text), other.target.position))
			return
		}
	}
	if len(l.overrides) < maxRules {
		l.overrides = append(l.overrides, o)
	}
}

func readOverride(n *node) override {
	o := override{target: n.get("name")}
	if o.target == nil {
		n.fail("the override has no name; write, for example, {name: awx, olderThan: 6h}")
	}
	for _, f := range n.fields {
		v := value{f.value, f.key.text}
		switch f.key.text {
		case "name":
		case "olderThan":
			v.duration()
			o.fields = append(o.fields, f)
		case "action":
			if word, ok := v.word(); strings.EqualFold(word, string(actionReport)) {
				o.fields = append(o.fields, f)
			} else if ok {
				v.refuse(`cannot be set by an override, only report can; for more, start from what "podsweep presets NAME" prints`)
			}
		default:
			if slices.Contains(keyNames, f.key.text) {
				f.key.fail(fmt.Sprintf(`an override sets only olderThan and action, not %s; add a keep rule, or start from what "podsweep presets NAME" prints`, f.key.text))
			} else {
				f.key.failUnknown("key", []string{"name", "olderThan", "action"})
			}
		}
	}
	return o
}

// presetRules returns the rules of the presets in use, with the overrides
// written into them, so that they compile like any other.
func (l *loader) presetRules() []*node {
	var all []*node
	for _, preset := range l.presets {
		data, _ := Preset(preset)
		// A user's file that ran into the limits must not take the presets with it.
		l.yaml = yamlReader{}
		nodes := l.parse(Source{presetFilePrefix + preset, data}).get("rules").items
		var names []string
		for _, n := range nodes {
			name := n.get("name").text
			names = append(names, name)
			l.applyOverride(n, preset)
			l.applyOverride(n, name)
		}
		for _, o := range l.overrides {
			if strings.HasPrefix(o.target.text, preset+"/") && !slices.Contains(names, o.target.text) {
				o.target.failUnknown("preset rule", names)
			}
		}
		all = append(all, nodes...)
	}
	return all
}

func (l *loader) applyOverride(rule *node, target string) {
	for _, o := range l.overrides {
		if o.target.text != target {
			continue
		}
		for _, f := range o.fields {
			rule.fields = append(slices.DeleteFunc(rule.fields, func(own field) bool { return own.key.text == f.key.text }), f)
		}
	}
}
