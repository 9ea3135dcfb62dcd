package report

import (
	"bufio"
	"encoding/json"
	"io"

	"podsweep/sweep"
)

type podJSON struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	UID       string `json:"uid"`
	verdictJSON
	Was *verdictJSON `json:"was,omitempty"`
}

type verdictJSON struct {
	Rule    string        `json:"rule"`
	Outcome sweep.Outcome `json:"outcome"`
	Reason  string        `json:"reason"`
}

func verdictOf(pod *sweep.Pod) verdictJSON {
	return verdictJSON{pod.Rule, pod.Outcome, safe(pod.Reason())}
}

// WriteJSON writes one pod to a line, and never holds the whole text.
func (r Report) WriteJSON(w io.Writer) error {
	out := bufio.NewWriter(w)
	head, err := json.MarshalIndent(r.summary(), "  ", "  ")
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error for Flush.
	_, _ = out.WriteString("{\n  \"summary\": " + string(head) + ",\n  \"pods\": [")
	separator := "\n    "
	for _, pod := range r.Pods {
		entry := podJSON{Namespace: safe(pod.Namespace), Name: safe(pod.Name), UID: safe(string(pod.UID)), verdictJSON: verdictOf(pod)}
		if pod.Was != nil {
			entry.Was = new(verdictOf(pod.Was))
		}
		line, err := json.Marshal(entry)
		if err != nil {
			return err
		}
		_, _ = out.WriteString(separator)
		_, _ = out.Write(line)
		separator = ",\n    "
	}
	_, _ = out.WriteString("\n  ]\n}\n")
	return out.Flush()
}

// WriteIndented writes any small value as JSON.
func WriteIndented[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
