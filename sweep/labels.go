package sweep

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// selectLabels narrows the scan to the pods that the selector matches.
func (s *scan) selectLabels(selector string) (err error) {
	if s.selector, err = labels.Parse(selector); err != nil {
		return fmt.Errorf("the LabelSelector is malformed: %w", err)
	}
	s.query.LabelSelector = s.selector.String()
	return nil
}

// includeUnselected leaves it to the consumers to ask which pods are selected.
// Call it before narrow.
func (s *scan) includeUnselected() { s.withUnselected, s.query.LabelSelector = true, "" }

// narrow asks the server only for the pods that also match these selectors.
func (s *scan) narrow(fieldSelector, labelSelector string) {
	s.query.FieldSelector = fieldSelector
	s.query.LabelSelector = strings.Trim(labelSelector+","+s.query.LabelSelector, ",")
}

func (s *scan) selects(pod *corev1.Pod) bool { return s.selector.Matches(labels.Set(pod.Labels)) }
