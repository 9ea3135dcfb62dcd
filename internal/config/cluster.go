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

// A Context is the kubeconfig context in use.
type Context struct {
	// Name is empty for the in-cluster configuration.
	Name, Namespace string
	// Server is the API server's URL, without credentials.
	Server string
}

// Cluster finds the cluster as kubectl does.
func (s Settings) Cluster() (config *rest.Config, context Context, err error) {
	search := clientcmd.NewDefaultClientConfigLoadingRules()
	// Migration would write to the user's home.
	search.ExplicitPath, search.MigrationRules = s.Kubeconfig, nil
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(search, &clientcmd.ConfigOverrides{CurrentContext: s.Context})
	if config, err = loader.ClientConfig(); err == nil {
		context.Namespace, _, err = loader.Namespace()
	}
	if clientcmd.IsEmptyConfig(err) {
		return nil, Context{}, errors.New("no cluster found in " + strings.Join(search.GetLoadingPrecedence(), ", ") +
			"; set KUBECONFIG or --kubeconfig to a file with a current context, or use plan --from FILE")
	} else if err != nil {
		return nil, Context{}, fmt.Errorf("cannot use the kubeconfig: %w; check --kubeconfig, --context and KUBECONFIG", err)
	}
	// On a local network, compression costs the server more than it saves.
	config.DisableCompression = config.DisableCompression || isLocal(config.Host)
	// The loader's overrides would not reach the in-cluster configuration.
	config.Impersonate.UserName = cmp.Or(s.As, config.Impersonate.UserName)
	if len(s.AsGroups) > 0 {
		config.Impersonate.Groups = s.AsGroups
	}
	context.Name = contextName(loader, s.Context)
	// The client reports a bad address.
	if server, _, err := rest.DefaultServerUrlFor(config); err == nil {
		context.Server = (&url.URL{Scheme: server.Scheme, Host: server.Host, Path: server.Path}).String()
	}
	return config, context, nil
}

// contextName returns "" if the context has no server, since the loader then
// uses the pod's ServiceAccount.
func contextName(loader clientcmd.ClientConfig, chosen string) string {
	// The loader has read the files without an error, and remembers them.
	file, _ := loader.RawConfig()
	name := cmp.Or(chosen, file.CurrentContext)
	if context := file.Contexts[name]; context != nil && file.Clusters[context.Cluster] != nil && file.Clusters[context.Cluster].Server != "" {
		return name
	}
	return ""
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
