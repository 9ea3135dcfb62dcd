package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"podsweep/sweep"
)

type podJSON struct {
	// Kind is empty for a pod.
	Kind      string `json:"kind,omitempty"`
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

// WriteJSON writes one pod or Job to a line, and never holds the whole text.
func (r Report) WriteJSON(w io.Writer) error {
	out := bufio.NewWriter(w)
	head, err := json.MarshalIndent(r.summary(), "  ", "  ")
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error for Flush.
	_, _ = out.WriteString("{\n  \"summary\": " + string(head))
	if err := errors.Join(writeList(out, "pods", r.Pods), writeList(out, "objects", r.Jobs)); err != nil {
		return err
	}
	_, _ = out.WriteString("\n}\n")
	return out.Flush()
}

func writeList(out *bufio.Writer, key string, records []*sweep.Pod) error {
	_, _ = out.WriteString(",\n  \"" + key + "\": [")
	separator := "\n    "
	for _, pod := range records {
		entry := podJSON{Namespace: safe(pod.Namespace), Name: safe(pod.Name), UID: safe(string(pod.UID)), verdictJSON: verdictOf(pod)}
		if pod.IsJob() {
			entry.Kind = jobKind
		}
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
	_, _ = out.WriteString("\n  ]")
	return nil
}

// WriteIndented writes any small value as JSON.
func WriteIndented[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
