package kube

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	metadataListKind = "PartialObjectMetadataList"
	asMetadataList   = ";as=" + metadataListKind + ";g=meta.k8s.io;v=v1"
	// A server or proxy that sends whole objects is understood too.
	metadataListOnly = "application/vnd.kubernetes.protobuf" + asMetadataList + ",application/json" + asMetadataList + ",application/json"
)

// The resources whose metadata can be listed.
var (
	Jobs     = Resource{batchv1.SchemeGroupVersion.WithResource("jobs"), true}
	CronJobs = Resource{batchv1.SchemeGroupVersion.WithResource("cronjobs"), true}
)

var listKinds = map[Resource]string{Pods: "PodList", Jobs: "JobList", CronJobs: "CronJobList"}

// EachMetadata is like EachPod, for the metadata of a namespace's Jobs or
// CronJobs. Each page has the time-out and the rate of a look-up.
func (c *Client) EachMetadata(ctx context.Context, resource Resource, namespace string, visit func(*metav1.ObjectMeta)) error {
	reader := &listReader{client: c, policy: c.policies.lookup, resource: resource, metadataOnly: true, query: Query{Namespace: namespace}}
	return eachItem(ctx, reader, func(item *metav1.PartialObjectMetadata, _ int) error {
		visit(&item.ObjectMeta)
		return nil
	})
}
