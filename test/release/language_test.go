package release

import (
	"encoding/json"
	"os"
	"testing"
)

// The tests of package rules hold the loader to the schema, so a word that the
// schema still has is one that loads.
func TestWordsOfARulesFile(t *testing.T) {
	t.Parallel()
	var today []string
	var walk func(node any)
	walk = func(node any) {
		switch node := node.(type) {
		case map[string]any:
			properties, _ := node["properties"].(map[string]any)
			for key := range properties {
				today = append(today, "key "+key)
			}
			choices, _ := node["enum"].([]any)
			for _, choice := range choices {
				today = append(today, "value "+string(must(json.Marshal(choice))))
			}
			for _, inner := range node {
				walk(inner)
			}
		case []any:
			for _, inner := range node {
				walk(inner)
			}
		}
	}
	walk(parseValues(t, must(os.ReadFile("../../rules/rules.schema.json"))))
	expectAll(t, "words.txt", today)
}
