package rules

import (
	"fmt"

	"podsweep/internal/text"
	"podsweep/internal/yamlnode"
)

// readInline reads the text as a rule and never as a file, so it cannot add
// presets, owners or a second rule.
func (l *loader) readInline(source Source, number int) {
	f := &yamlnode.File{Name: source.Name}
	l.files = append(l.files, f)
	n := l.yaml.ReadInline(f, string(source.Data))
	if n == nil || !n.Is(yamlnode.Mapping, "the rule") {
		return
	}
	for _, field := range n.Fields {
		if field.Value.Kind == yamlnode.Null {
			field.Key.Fail(text.Quote(field.Key.Text) + " has no value; write key: value with a space after the colon, a list as [a, b], and a value that has a comma in quotes")
		}
	}
	if f.Problems() > 0 {
		return
	}
	if n.Get("name") == nil {
		word := func(text string) *yamlnode.Node {
			return &yamlnode.Node{Position: n.Position, Kind: yamlnode.Scalar, Text: text}
		}
		n.Fields = append(n.Fields, yamlnode.Field{Key: word("name"), Value: word(fmt.Sprint("inline-", number))})
	}
	l.nodes = append(l.nodes, n)
}
