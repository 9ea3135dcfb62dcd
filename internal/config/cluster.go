package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	// kubectl links this provider too.
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const ownNamespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

// Cluster finds the cluster as kubectl does, and the namespace of its context.
func (s Settings) Cluster() (config *rest.Config, namespace string, err error) {
	search := clientcmd.NewDefaultClientConfigLoadingRules()
	// Migration would write to the user's home.
	search.ExplicitPath, search.MigrationRules = s.Kubeconfig, nil
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(search, &clientcmd.ConfigOverrides{CurrentContext: s.Context})
	if config, err = loader.ClientConfig(); err == nil {
		namespace, _, err = loader.Namespace()
	}
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster found in " + strings.Join(search.GetLoadingPrecedence(), ", ") +
			"; set KUBECONFIG or --kubeconfig to a file with a current context, or use plan --from FILE")
	} else if err != nil {
		return nil, "", fmt.Errorf("cannot use the kubeconfig: %w; check --kubeconfig, --context and KUBECONFIG", err)
	}
	// On a local network, compression costs the server more than it saves.
	config.DisableCompression = config.DisableCompression || isLocal(config.Host)
	return config, namespace, nil
}

func isLocal(server string) bool {
	u, err := url.Parse(server)
	return err == nil && (u.Hostname() == os.Getenv("KUBERNETES_SERVICE_HOST") || net.ParseIP(u.Hostname()).IsLoopback())
}

// OwnPod names the pod that this process would be in. A pod's host name is its
// name, unless its spec sets another; the manifests pass POD_NAME to be sure.
func OwnPod() types.NamespacedName {
	host, _ := os.Hostname()
	mounted, _ := os.ReadFile(ownNamespaceFile)
	return types.NamespacedName{
		Namespace: cmp.Or(os.Getenv("POD_NAMESPACE"), strings.TrimSpace(string(mounted))),
		Name:      cmp.Or(os.Getenv("POD_NAME"), os.Getenv("HOSTNAME"), host),
	}
}
