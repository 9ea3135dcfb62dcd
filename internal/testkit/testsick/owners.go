package testsick

import (
	"encoding/base64"
	"fmt"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testpod"
)

// A Kind is the custom kind Run, in an API group of its own.
type Kind struct {
	Group string
	kit   *Kit
	// readAs is the version that the owner references name. v1 is stored.
	readAs string
}

// Kind makes a healthy kind of owner.
func (k *Kit) Kind() (Kind, error) { return k.kind("v1", "{strategy: None}") }

// HungKind makes a kind whose reads hang, because its conversion webhook does.
func (k *Kit) HungKind() (Kind, error) {
	server := k.serve(neverAnswer)
	return k.kind("v2", fmt.Sprintf("{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: %q, caBundle: %q}}}",
		server.URL, base64.StdEncoding.EncodeToString(Certificate(server))))
}

func (k *Kit) kind(readAs, conversion string) (Kind, error) {
	const schema = "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}"
	kind := Kind{Group: uniqueName("owners") + ".example.com", kit: k, readAs: readAs}
	versions := "{name: v1, served: true, storage: true, " + schema + "}"
	if readAs != "v1" {
		versions += ", {name: " + readAs + ", served: true, storage: false, " + schema + "}"
	}
	_, err := k.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", fmt.Sprintf(`
metadata: {name: runs.%s}
spec: {group: %[1]s, scope: Namespaced, names: {kind: Run, plural: runs}, versions: [%s], conversion: %s}`, kind.Group, versions, conversion))
	if err != nil {
		return kind, err
	}
	return kind, testcluster.Eventually(k.ctx, func() error {
		return k.cluster.Client.RESTClient().Get().AbsPath("/apis", kind.Group, "v1/runs").Do(k.ctx).Error()
	})
}

// Own creates one owner for pods of one namespace. Its status is given as YAML.
func (k Kind) Own(status string, pods ...testpod.Pod) error {
	owner, err := k.kit.create("/apis/"+k.Group+"/v1/namespaces/"+pods[0].Namespace+"/runs",
		fmt.Sprintf("{apiVersion: %s/v1, kind: Run, metadata: {name: %s}, status: %s}", k.Group, uniqueName("run"), status))
	for _, pod := range pods {
		pod.OwnerReferences = nil
		pod.OwnedByUID(k.Group+"/"+k.readAs, "Run", owner.Name, owner.UID)
	}
	return err
}
