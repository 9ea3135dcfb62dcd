package yamlnode

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"podsweep/internal/text"
)

// MaxBytes is the most that the sources of one rule set may hold together.
const MaxBytes = 1 << 20

// Limits on one rule set with its aliases expanded.
const (
	maxValues        = 100_000
	maxExpandedBytes = 4 * MaxBytes
	maxDepth         = 32
)

var tooLarge = fmt.Sprintf("too large: with aliases expanded, the rules pass the limit of %d values, %d MiB or %d levels; write fewer rules or aliases",
	maxValues, maxExpandedBytes>>20, maxDepth)

// A Reader turns sources into nodes. The YAML library's own decoder would drop
// tags, nulls and extra documents silently. The limits count all that one
// Reader has read. The zero value is ready to use.
type Reader struct {
	values, bytes int
	exhausted     bool

	file *File
	// source and lineStarts lead from a node to its text, where a tag may hide.
	source     []rune
	lineStarts []int
}

// Read returns the one document of a source, or nil if it has none.
func (y *Reader) Read(f *File, data []byte) *Node {
	source, ok := decodeText(f, data)
	if !ok {
		return nil
	}
	if strings.TrimSpace(source) == "" {
		// This is what a failed write leaves, and it may have held keep rules.
		f.Start().Fail("the file is blank, with no rule at all; add rules, or remove the file")
		return nil
	}
	if countSeparators(source) > maxValues {
		f.Start().Fail(tooLarge)
		return nil
	}
	documents, err := parseDocuments(source)
	if err != nil {
		failSyntax(f, source, err)
		return nil
	}
	y.file, y.source, y.lineStarts = f, []rune(source), []int{0}
	for i, r := range y.source {
		if r == '\n' {
			y.lineStarts = append(y.lineStarts, i+1)
		}
	}
	if len(documents) == 0 {
		return nil
	}
	if len(documents) > 1 {
		y.at(documents[1]).Fail("a second YAML document starts here; merge it into the first, or give it a file of its own in a rules directory")
	}
	root := y.convert(documents[0], 0)
	if y.exhausted {
		return nil
	}
	return root
}

// parseDocuments returns the documents that have content, two at most.
func parseDocuments(source string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(source))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for _, root := range document.Content {
			if root.Kind != yaml.ScalarNode || root.Value != "" || root.Style != 0 {
				documents = append(documents, root)
			}
		}
	}
	return documents, nil
}

var syntaxPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func failSyntax(f *File, source string, err error) {
	lines := strings.SplitAfter(source, "\n")
	cause := syntaxPrefix.ReplaceAllString(err.Error(), "")
	number := 1
	if found := syntaxPrefix.FindStringSubmatch(err.Error()); found != nil && found[1] != "" {
		number, _ = strconv.Atoi(found[1])
	}
	// The library names the line where the enclosing block starts, or none.
	// The shortest start of the file that fails alike ends on the real one.
	if len(source) <= MaxBytes/8 {
		number = 1 + sort.Search(len(lines), func(i int) bool {
			_, partial := parseDocuments(strings.Join(lines[:i+1], ""))
			return partial != nil && partial.Error() == err.Error()
		})
	}
	number = min(max(number, 1), len(lines))
	line := lines[number-1]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	fix := "check the indentation, and put values with special characters in quotes"
	switch {
	case f.inline:
		fix = "write one rule as key: value, key: value, and put values with special characters in quotes"
	case strings.Contains(indent, "\t"):
		fix = "indent with spaces, not tabs"
	case strings.Contains(line, "\u00a0"):
		fix = "replace the no-break spaces in this line with plain ones"
	case strings.Contains(line, "*"):
		fix = "put a glob that starts with * in quotes"
	}
	Position{f, number, len(indent) + 1}.Fail(fmt.Sprintf("invalid YAML: %s; %s", text.Clip(cause, 200), fix))
}

func (y *Reader) at(n *yaml.Node) Position {
	return Position{y.file, n.Line, n.Column}
}

func (y *Reader) convert(in *yaml.Node, depth int) *Node {
	out := &Node{Position: y.at(in), Kind: Broken}
	y.values++
	y.bytes += len(in.Value)
	if !y.exhausted && (y.values > maxValues || y.bytes > maxExpandedBytes || depth > maxDepth) {
		y.exhausted = true
		out.Fail(tooLarge)
	}
	switch {
	case y.exhausted:
	case y.isTagged(in):
		out.Fail(`an unquoted "!" starts a YAML tag, which rules do not use; put the value in quotes, as in "!keep"`)
	case in.Kind == yaml.AliasNode:
		return y.convert(in.Alias, depth+1)
	case in.Kind == yaml.SequenceNode:
		out.Kind = List
		for i := 0; i < len(in.Content) && !y.exhausted; i++ {
			out.Items = append(out.Items, y.convert(in.Content[i], depth+1))
		}
	case in.Kind == yaml.MappingNode:
		out.Kind, out.Fields = Mapping, y.convertFields(in, depth+1)
	case in.ShortTag() == "!!null":
		out.Kind = Null
	default:
		out.Kind, out.Text = Scalar, in.Value
	}
	return out
}

// isTagged also finds the bare "!" of `labels: ! keep`. The library drops it,
// which would turn the selector into its opposite.
func (y *Reader) isTagged(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return true
	}
	if n.Kind != yaml.ScalarNode || n.Line < 1 || n.Line > len(y.lineStarts) {
		return false
	}
	rest := y.source[min(y.lineStarts[n.Line-1]+n.Column-1, len(y.source)):]
	if n.Anchor != "" && len(rest) > len(n.Anchor) && rest[0] == '&' {
		rest = skipBlanksAndComments(rest[1+len(n.Anchor):])
	}
	return len(rest) > 0 && rest[0] == '!'
}

func skipBlanksAndComments(rest []rune) []rune {
	for inComment := false; len(rest) > 0; rest = rest[1:] {
		if inComment = rest[0] == '#' || inComment && rest[0] != '\n'; !inComment && !unicode.IsSpace(rest[0]) {
			break
		}
	}
	return rest
}

func (y *Reader) convertFields(in *yaml.Node, depth int) []Field {
	var own, merged []Field
	seen := map[string]*Node{}
	for i := 0; i+1 < len(in.Content) && !y.exhausted; i += 2 {
		key, value := y.convert(in.Content[i], depth), y.convert(in.Content[i+1], depth)
		if !key.Is(Scalar, "a key") {
			continue
		}
		if first := seen[key.Text]; first != nil {
			key.Fail(fmt.Sprintf(`the key %s is repeated from line %d; keep one, or start a new rule with "- "`, text.Quote(key.Text), first.Line))
			continue
		}
		seen[key.Text] = key
		if in.Content[i].ShortTag() != "!!merge" {
			own = append(own, Field{key, value})
			continue
		}
		for _, other := range value.Each() {
			if other.Is(Mapping, "what << merges") {
				merged = append(merged, other.Fields...)
			}
		}
	}
	for _, f := range merged {
		if seen[f.Key.Text] == nil {
			seen[f.Key.Text] = f.Key
			own = append(own, f)
		}
	}
	return own
}
