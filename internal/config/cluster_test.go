package config

import (
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"podsweep/internal/report"
)

func TestAContextWithNoServerIsNotNamed(t *testing.T) {
	const inCluster = "in-cluster configuration, server s"
	file := api.Config{
		Clusters: map[string]*api.Cluster{"prod": {Server: "s"}},
		Contexts: map[string]*api.Context{"prod": {Cluster: "prod"}, "only-namespace": {Namespace: "ci"}},
	}
	for chosen, want := range map[string]string{"prod": "context prod, server s", "only-namespace": inCluster, "": inCluster} {
		name := contextName(clientcmd.NewDefaultClientConfig(file, &clientcmd.ConfigOverrides{}), chosen)
		if got := report.NewCluster(name, "s", "").String(); got != want {
			t.Errorf("%q: got %q, want %q", chosen, got, want)
		}
	}
}
