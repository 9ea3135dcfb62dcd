// Package testowner reads the sample owners that test the built-in owner entries.
package testowner

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

// A Kind is one file of rules/testdata/owners. It tests the entry in the file
// of the same name in rules/owners.
type Kind struct {
	File string `json:"-"`

	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// KindInPods is the spelling in an owner reference, if that differs.
	KindInPods string `json:"kindInPods"`
	// NotController is true if the owner reference lacks "controller: true".
	NotController bool   `json:"notController"`
	Resource      string `json:"resource"`
	NeedsPods     string `json:"needsPods"`
	EndsWithPod   bool   `json:"endsWithPod"`
	// ExceptsPlainPods is true if exceptWhen releases a finished pod with no labels.
	ExceptsPlainPods bool `json:"exceptsPlainPods"`
	// Spec is for the cases that have none, where the API server demands one.
	Spec  json.RawMessage `json:"spec"`
	Cases []Case          `json:"cases"`
}

// A Case is one owner, and what its entry must make of it.
type Case struct {
	Name       string    `json:"name"`
	Finished   bool      `json:"finished"`
	FinishedAt time.Time `json:"finishedAt"`

	Finalizers []string        `json:"finalizers"`
	Spec       json.RawMessage `json:"spec"`
	Status     json.RawMessage `json:"status"`
}

// Load reads every file in dir, and gives each kind one more case: an owner
// with no status yet.
func Load(dir string) ([]Kind, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return nil, err
	}
	kinds := make([]Kind, len(paths))
	for i, path := range paths {
		data, err := os.ReadFile(filepath.Clean(path))
		if err != nil {
			return nil, err
		}
		kind := &kinds[i]
		if err := yaml.UnmarshalStrict(data, kind); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(kind.Cases) == 0 {
			return nil, fmt.Errorf("%s has no cases", path)
		}
		kind.File, kind.Cases = filepath.Base(path), append(kind.Cases, Case{Name: "no-status"})
	}
	return kinds, nil
}

// GroupVersionResource says where the API server keeps the kind.
func (k Kind) GroupVersionResource() schema.GroupVersionResource {
	return schema.FromAPIVersionAndKind(k.APIVersion, k.Kind).GroupVersion().WithResource(k.Resource)
}

// CanFinish reports whether some case has finished.
func (k Kind) CanFinish() bool {
	for _, c := range k.Cases {
		if c.Finished {
			return true
		}
	}
	return false
}

// Object returns the case's owner as JSON. Its name is that of the case.
func (k Kind) Object(c Case) ([]byte, error) {
	if c.Spec == nil {
		c.Spec = k.Spec
	}
	return json.Marshal(struct {
		APIVersion string            `json:"apiVersion"`
		Kind       string            `json:"kind"`
		Metadata   metav1.ObjectMeta `json:"metadata"`
		Spec       json.RawMessage   `json:"spec,omitempty"`
		Status     json.RawMessage   `json:"status,omitempty"`
	}{k.APIVersion, k.Kind, metav1.ObjectMeta{Name: c.Name, Finalizers: c.Finalizers}, c.Spec, c.Status})
}
