package test

import (
	"encoding/pem"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"podsweep/internal/testkit/testcluster"
)

// startTLSGateway starts a Pushgateway with a CA of its own, and writes that to NAME/ca.crt.
func (w *world) startTLSGateway(name string) (url string) {
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	w.check(err)
	_, ca := pem.Decode(chain)
	w.write(name+"/ca.crt", string(ca))
	w.write(name+"/tls.crt", string(chain))
	w.write(name+"/tls.key", string(key))
	w.write(name+"/web.yaml", "tls_server_config: {cert_file: tls.crt, key_file: tls.key}")
	server, address, err := testcluster.Listen(w.Context(), "pushgateway", "--web.config.file="+w.path(name+"/web.yaml"))
	w.check(err)
	w.Cleanup(server.Stop)
	return "https://" + address
}

func TestAPushgatewayWithAPrivateCA(t *testing.T) {
	w := siteWorld(t)
	private, public := w.startTLSGateway("private"), w.startTLSGateway("public")
	w.typeIn("cd private\n" + w.exampleIn("install.md", "podsweep-pushgateway-ca"))
	w.kubectl("", "create", "secret", "generic", "server", "--from-file=root=private/ca.crt", "--from-file=private/tls.key")
	chart := func(ca string) rendering {
		return w.renderChart("fullnameOverride: podsweep\npushgateway: {" + ca + "}")
	}
	run := func(status int, objects rendering, urls ...string) (last *process) {
		w.applyAll(string(objects))
		args, root := w.enterCronJob()
		// This stands for the image's bundle, unless the manifests replace that.
		w.env = append([]string{"SSL_CERT_FILE=" + w.path("public/ca.crt")}, w.env...)
		if keys := must(filepath.Glob(root + "/etc/*/tls.key")); keys != nil {
			t.Errorf("the pod can read %v", keys)
		}
		for _, url := range urls {
			// Each run also lists pods, and so trusts the API server's CA.
			last = w.podsweep(status, append(args, "--pushgateway-url", url)...)
		}
		return last
	}
	run(1, chart(""), private).says("x509")
	run(0, chart("caConfigMap: podsweep-pushgateway-ca"), private, public)
	run(0, chart("caSecret: server, caKey: root"), private, public)
	run(0, w.renderSite(w.baseWith("pushgateway-ca")), private, public)
}

func TestThePodOptsOutOfMeshes(t *testing.T) {
	w := siteWorld(t)
	marks := func(pod corev1.PodTemplateSpec) []string {
		return []string{
			pod.Labels["sidecar.istio.io/inject"], pod.Labels["kuma.io/sidecar-injection"], pod.Annotations["linkerd.io/inject"],
			pod.Annotations["consul.hashicorp.com/connect-inject"], pod.Annotations["openservicemesh.io/sidecar-injection"],
			pod.Annotations["appmesh.k8s.aws/sidecarInjectorWebhook"],
		}
	}
	out := []string{"false", "disabled", "disabled", "false", "disabled", "disabled"}
	w.expectStrings("kustomize", marks(w.renderSite(w.baseWith()).pod()), out...)
	w.expectStrings("the chart", marks(w.renderChart("podLabels: {team: a}").pod()), out...)

	// Istio's label would win over the user's annotation.
	own := w.renderChart(`podLabels: {kuma.io/sidecar-injection: enabled}
podAnnotations: {sidecar.istio.io/inject: "true", linkerd.io/inject: enabled}`).pod()
	w.expectStrings("overridden", append(marks(own), own.Annotations["sidecar.istio.io/inject"]), "", "enabled", "enabled", "false", "disabled", "disabled", "true")
}

func TestTheClaimAndItsNamespaceAreMarkedAgainstPruning(t *testing.T) {
	w := siteWorld(t)
	var marks []map[string]string
	for _, overlay := range []string{"cluster-wide", "own-namespace"} {
		built := w.renderWithBoth("namespace: ops\nresources: [manifests/overlays/" + overlay + "]\ncomponents: [manifests/components/archive]")
		marks = append(marks, objectsOf[corev1.Namespace](built, "Namespace")[0].Annotations,
			objectsOf[corev1.PersistentVolumeClaim](built, "PersistentVolumeClaim")[0].Annotations)
	}
	marks = append(marks, objectsOf[corev1.PersistentVolumeClaim](w.renderChart("archive: {enabled: true}"), "PersistentVolumeClaim")[0].Annotations)
	for i, annotations := range marks {
		w.expectStrings(fmt.Sprint("object ", i), []string{annotations["argocd.argoproj.io/sync-options"], annotations["kustomize.toolkit.fluxcd.io/prune"]},
			"Prune=false,Delete=false", "disabled")
	}
}

// restricted-v2 is the restricted level, plus user and group IDs from the
// namespace's range. It assigns those that a pod leaves out.
func TestTheArchiveOnOpenShiftFixesNoID(t *testing.T) {
	w := siteWorld(t)
	fixesID := func(objects rendering) bool {
		return strings.Contains(string(objects), "fsGroup:") || strings.Contains(string(objects), "runAsUser:")
	}
	if !fixesID(w.renderSite(w.baseWith("archive"))) || !fixesID(w.renderChart("archive: {enabled: true}")) {
		t.Error("elsewhere, the claim is not writable without an fsGroup")
	}
	for name, objects := range map[string]rendering{
		"kustomize": w.renderWithBoth(w.baseWith("archive-openshift", "enforcing")),
		"helm":      w.renderChart("fullnameOverride: podsweep\nopenshift: true\ndryRun: false\narchive: {enabled: true}"),
	} {
		if fixesID(objects) {
			t.Errorf("%s fixes an ID:\n%s", name, objects)
		}
		w.applyAll(string(objects))
		w.seed(awxLeak(name).OnNode(""))
		w.runCronJob().reports(outcomes{name: "deleted"}).says("archived 1")
	}
}
