package survey

import (
	"testing"

	"podsweep/internal/testkit/testpod"
)

func TestAPresetForAnyProducerNamesNoGroup(t *testing.T) {
	result := surveyOf(t, nil, testpod.Succeeded("a", 9*day).Label("app=one"), testpod.Running("b", 9*day).Label("app=two"))
	if len(result.Groups) != 2 {
		t.Fatalf("got %d groups, want 2", len(result.Groups))
	}
	for _, group := range result.Groups {
		if group.Basis == ByPreset {
			t.Errorf("the %s group is named after the preset %s", group.State, group.Producer)
		}
	}
}
