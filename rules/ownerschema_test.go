package rules

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func ownerEntrySchema() json.RawMessage {
	var properties []string
	for _, k := range entryKeys {
		properties = append(properties, fmt.Sprintf(`%q: {"description": %q, "allOf": [%s]}`, k.name, k.doc, refTo(k.shape)))
	}
	return json.RawMessage(`{"type": "object", "additionalProperties": false, "required": ["kind"],
		"dependencies": {"finishedAt": ["finishedWhen"]}, "properties": {` + strings.Join(properties, ",") + `}}`)
}

func TestReferenceFollowsTheKeysOfOwnerEntries(t *testing.T) {
	var rows string
	for _, k := range entryKeys {
		rows += fmt.Sprintf("| `%s` | %s |\n", k.name, k.doc)
	}
	requireTable(t, "rules.md", "| Key | Meaning |", rows)
}

// The built-in entries skip the checks at load, so this makes them.
func TestBuiltInEntriesLoadAsAUsersOwn(t *testing.T) {
	var sources []Source
	for _, entry := range BuiltInOwners("") {
		sources = append(sources, Source{entry.Kind, entry.File})
		if err := validateBySchema(t, string(entry.File)); err != nil || !strings.HasPrefix(string(entry.File), "# ") {
			t.Errorf("%s has no first comment, or: %v", entry.Kind, err)
		}
	}
	set, err := Load(sources, []string{"jobs"})
	noError(t, err)
	if len(set.owners) != len(sources) || set.Warnings() != nil {
		t.Errorf("%d entries in %d files, and the warnings %q", len(set.owners), len(sources), set.Warnings())
	}
}
