package sweep

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

// An apiGroup is what discovery says of one apiVersion. Each is asked for by
// itself, so that a broken group cannot fail the look-ups in others.
type apiGroup struct {
	version   schema.GroupVersion
	resources []metav1.APIResource
	// problem, if set, is why nothing is known.
	problem string
}

func (g *apiGroup) path() string {
	if g.version.Group == "" {
		return "/api/" + g.version.Version
	}
	return "/apis/" + g.version.String()
}

// resourceOf ignores letter case, because Flyte spells its kind in lower case.
func (g *apiGroup) resourceOf(kind string) *metav1.APIResource {
	var found *metav1.APIResource
	for i := range g.resources {
		resource := &g.resources[i]
		if !strings.Contains(resource.Name, "/") && strings.EqualFold(resource.Kind, kind) && (found == nil || resource.Kind == kind) {
			found = resource
		}
	}
	return found
}

func (c *Cluster) discover(ctx context.Context, apiVersion string) apiGroup {
	version, err := schema.ParseGroupVersion(apiVersion)
	// The text comes from a pod, and is about to become a path.
	if err != nil || len(validation.IsDNS1123Label(version.Version)) > 0 ||
		version.Group != "" && len(validation.IsDNS1123Subdomain(version.Group)) > 0 {
		return apiGroup{problem: "its apiVersion is malformed"}
	}
	group := apiGroup{version: version}
	err = c.do(ctx, c.lanes.lookup, func(ctx context.Context) error {
		result := c.request(http.MethodGet).AbsPath(group.path()).SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx)
		if err := result.Error(); err != nil {
			return err
		}
		body, _ := result.Raw()
		var list metav1.APIResourceList
		err := json.Unmarshal(body, &list)
		group.resources = list.APIResources
		return err
	})
	if statusCode(err) == http.StatusNotFound {
		group.problem = "the cluster does not serve " + apiVersion
	} else if err != nil {
		group.problem = "discovery of " + apiVersion + " failed: " + describe(err)
	}
	return group
}
