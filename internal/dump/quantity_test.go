package dump

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestHugeQuantitiesAreRefused(t *testing.T) {
	for _, value := range []string{`"1e-999999999"`, `1e-999999999`, `" +.5E999999999 "`, "\"\u00a01e-999999999\"", `"` + strings.Repeat("9", 4<<20) + `Gi"`} {
		for _, spec := range []string{`"overhead": {"cpu": ` + value + `}`, `"volumes": [{"emptyDir": {"SizeLimit":` + value + `}}]`} {
			_, err := read(strings.NewReader(`{"metadata": {"name": "a"}, "spec": {` + spec + `}}`))
			if err == nil || !strings.Contains(err.Error(), errQuantity.Error()) {
				t.Errorf("%.60s: got %v", spec, err)
			}
		}
	}
}

func TestTextThatLooksLikeAHugeQuantityIsRead(t *testing.T) {
	var pod corev1.Pod
	err := Decode(json.Unmarshal, []byte(`{"metadata": {"labels": {"commit": "12e45678"}}, "spec": {"overhead": {"cpu": "1e3"}}}`), &pod)
	if err != nil || pod.Labels["commit"] != "12e45678" || pod.Spec.Overhead.Cpu().Value() != 1000 {
		t.Errorf("got %v, %v, %v", pod.Labels, pod.Spec.Overhead, err)
	}
}
