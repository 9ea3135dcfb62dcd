package test

import (
	"net/http"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	. "podsweep/internal/testkit/testpod"
)

func TestAnExpiredTokenIsReplacedOnce(t *testing.T) {
	w := newWorld(t)
	w.seed(leaks(3)...)
	config := must(clientcmd.LoadFromFile(w.path("kubeconfig")))
	w.write("fresh", config.AuthInfos["account"].Token)
	w.write("token", "expired")
	config.AuthInfos["account"] = &api.AuthInfo{Exec: &api.ExecConfig{
		APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: api.NeverExecInteractiveMode, Command: "/bin/sh",
		Args: []string{"-c", `printf '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}' "$(cat token)"; cp fresh token`},
	}}
	w.check(clientcmd.WriteToFile(*config, w.path("kubeconfig")))
	w.sweep(0).counts(counts{"deleted": 3})

	w.write("fresh", "expired too")
	w.write("token", "expired")
	w.proxy.Forget()
	w.sweep(1).says("Unauthorized")
	w.expectRequests("", 2)
}

func TestTheDryRunBeforeAnEvictionSurvivesAProxyThatDropsBodies(t *testing.T) {
	w := newWorld(t)
	w.rules(liveRules)
	w.seed(Running("web", day))
	w.inject(func(out http.ResponseWriter, r request, forward func(http.ResponseWriter)) {
		r.Body, r.ContentLength = http.NoBody, 0
		forward(out)
	}, always, func(r request) bool { return r.Method == http.MethodDelete })
	// The eviction is forbidden, so only the dry run could remove the pod.
	w.sweep(1).reports(outcomes{"web": "failed"})
	w.expectLeft("web")
}

func TestAnEvictionInATerminatingNamespaceIsNoFailure(t *testing.T) {
	w := newWorld(t)
	w.allow("create pods/eviction")
	w.rules(liveRules)
	w.seed(Running("web", day))
	w.kubectl("", "delete", "namespace", w.namespace, "--wait=false")
	w.eventually("admission to hear of it", func() bool {
		return w.command(w.cluster.Kubectl, "--kubeconfig", w.cluster.Kubeconfig, "-n", w.namespace, "create", "configmap", "probe", "--dry-run=server").Run() != nil
	})
	w.sweep(0).reports(outcomes{"web": "blocked"}).says("its namespace is being deleted")
}
