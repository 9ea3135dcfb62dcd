package dump

import (
	"bytes"
	"strings"
)

// mapCost is how many values a map counts for, which a dash may also start.
const mapCost = 2

// A yamlCounter estimates how many keys and values the parser would build. The
// parser has no limit of its own, and takes hundreds of bytes for each. Counting
// commas is not enough, because real pods carry large JSON texts as strings.
type yamlCounter struct {
	values     int
	hasAliases bool

	// quote is the character that ends the open string, if there is one.
	quote byte
	// flowDepth counts the open brackets and braces.
	flowDepth int
	// textIndent is the least indentation of the value of the last key or dash.
	textIndent int
	// inText is true while lines with that indentation continue a text.
	inText bool
	// isFlow is set if the document starts with a bracket or a brace, and
	// flowValues is the count at which that one was closed.
	isFlow     bool
	flowValues int
}

// hasTrailing reports whether something follows a document in flow style. The
// parser would drop it without a word.
func (c *yamlCounter) hasTrailing() bool { return c.flowValues > 0 && c.values > c.flowValues }

func (c *yamlCounter) addLine(line []byte) {
	i := len(line) - len(bytes.TrimLeft(line, " "))
	if c.inText && (i == len(line) || i >= c.textIndent) {
		return
	}
	c.inText = false
	for keyStart := i; i < len(line) && c.values <= maxValues; i++ {
		switch char := line[i]; {
		case c.quote != 0:
			i += c.skipQuoted(line[i:])
		case char == ' ' || char == '\t' || char == ',':
		case char == '#':
			return
		case char == '"' || char == '\'':
			c.values, c.quote = c.values+1, char
		case char == '[' || char == '{':
			c.isFlow = c.isFlow || c.values == 0
			c.values, c.flowDepth = c.values+1, c.flowDepth+1
			if char == '{' && !bytes.HasPrefix(line[i:], []byte("{}")) {
				c.values += mapCost
			}
		case char == ']' || char == '}':
			c.flowDepth = max(c.flowDepth-1, 0)
			if c.isFlow && c.flowDepth == 0 && c.flowValues == 0 {
				c.flowValues = c.values
			}
		case char == ':' && (c.flowDepth > 0 || isBlankAt(line, i+1)):
			c.textIndent = keyStart + 1
			if i+1 == len(line) {
				c.values++
			}
		case (char == '-' || char == '?') && isBlankAt(line, i+1):
			c.values, c.textIndent = c.values+mapCost, i+1
			keyStart = len(line) - len(bytes.TrimLeft(line[i+1:], " "))
		case char == '*' || char == '&' || char == '!':
			c.values, c.hasAliases = c.values+1, c.hasAliases || char == '*'
			for !isBlankAt(line, i+1) && !c.endsFlowValue(line[i+1]) {
				i++
			}
		case (char == '|' || char == '>') && c.flowDepth == 0:
			c.values, c.inText = c.values+1, true
			return
		default:
			i = c.lastOfPlain(line, i)
			c.values, c.inText = c.values+1, c.flowDepth == 0 && i+1 == len(line)
		}
	}
}

// skipQuoted returns the index of the closing quote, or len(s) if the string goes on.
func (c *yamlCounter) skipQuoted(s []byte) int {
	end := len(s)
	if c.quote == '"' {
		end = closingQuote(s)
	} else if i := bytes.IndexByte(s, c.quote); i >= 0 {
		// A doubled quote reads as two strings, which does no harm.
		end = i
	}
	if end < len(s) {
		c.quote = 0
	}
	return end
}

// lastOfPlain returns the last index of the unquoted text that starts at i.
func (c *yamlCounter) lastOfPlain(line []byte, i int) int {
	for ; i+1 < len(line); i++ {
		if next := line[i+1]; next == ':' && isBlankAt(line, i+2) || next == '#' && isBlankAt(line, i) || c.endsFlowValue(next) {
			break
		}
	}
	return i
}

func (c *yamlCounter) endsFlowValue(char byte) bool {
	return c.flowDepth > 0 && strings.IndexByte(",[]{}", char) >= 0
}

func isBlankAt(line []byte, i int) bool { return i >= len(line) || line[i] == ' ' || line[i] == '\t' }
