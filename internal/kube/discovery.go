package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

// An APIGroup is what discovery says of one apiVersion.
type APIGroup struct {
	Version   schema.GroupVersion
	Resources []metav1.APIResource
}

// A Resource is where the objects of one kind are read.
type Resource struct {
	schema.GroupVersionResource
	Namespaced bool
}

// ResourceOf ignores letter case, because Flyte spells its kind in lower case.
func (g APIGroup) ResourceOf(kind string) (found Resource, ok bool) {
	for i := range g.Resources {
		r := &g.Resources[i]
		if !strings.Contains(r.Name, "/") && strings.EqualFold(r.Kind, kind) && (!ok || r.Kind == kind) {
			found, ok = Resource{g.Version.WithResource(r.Name), r.Namespaced}, true
		}
	}
	return found, ok
}

func pathOf(version schema.GroupVersion) string {
	if version.Group == "" {
		return "/api/" + version.Version
	}
	return "/apis/" + version.String()
}

// Discover asks for one apiVersion by itself, so that a broken group cannot
// fail the look-ups in others.
func (c *Client) Discover(ctx context.Context, apiVersion string) (APIGroup, error) {
	version, err := schema.ParseGroupVersion(apiVersion)
	// The text comes from a pod, and is about to become a path.
	if err != nil || len(validation.IsDNS1123Label(version.Version)) > 0 ||
		version.Group != "" && len(validation.IsDNS1123Subdomain(version.Group)) > 0 {
		return APIGroup{}, errors.New("its apiVersion is malformed")
	}
	var list metav1.APIResourceList
	err = c.lookUp(ctx, c.policies.lookup, func(ctx context.Context) error {
		body, err := readBody(ctx, c.request(http.MethodGet).AbsPath(pathOf(version)), runtime.ContentTypeJSON)
		if err != nil {
			return err
		}
		return json.Unmarshal(body, &list)
	})
	if statusCode(err) == http.StatusNotFound {
		return APIGroup{}, errors.New("the cluster does not serve " + apiVersion)
	} else if err != nil {
		return APIGroup{}, fmt.Errorf("discovery of %s failed: %s", apiVersion, Describe(err))
	}
	return APIGroup{version, list.APIResources}, nil
}
