package dump

import "gopkg.in/yaml.v3"

// expansion is how many times its own size a long dump may grow by aliases.
const expansion = 10

// An aliasBudget bounds what documents expand to. What one has used comes back
// only as more is read, so many small documents cannot each use all of it.
type aliasBudget struct{ usedBytes, usedValues int }

// spend parses the document without expanding it, and adds up what it stands for.
func (b *aliasBudget) spend(document []byte) error {
	b.usedBytes = max(b.usedBytes-expansion*len(document), 0)
	b.usedValues = max(b.usedValues-len(document), 0)
	var root yaml.Node
	if err := yaml.Unmarshal(document, &root); err != nil {
		return err
	}
	if !b.fits(&root, 0) {
		return errAliases
	}
	return nil
}

func (b *aliasBudget) fits(node *yaml.Node, depth int) bool {
	// The parsers' own limit. It also ends an anchor that contains itself.
	const maxDepth = 10_000
	if node.Alias != nil {
		node = node.Alias
	}
	b.usedValues, b.usedBytes = b.usedValues+1, b.usedBytes+jsonLength([]byte(node.Value))
	if b.usedValues > maxValues || b.usedBytes > maxObjectBytes || depth > maxDepth {
		return false
	}
	for _, child := range node.Content {
		if !b.fits(child, depth+1) {
			return false
		}
	}
	return true
}
