package testsick

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/testkit/testcluster"
)

// A Webhook validates the deletes of pods in one namespace. The API server asks
// it twice for the delete of a finished pod.
type Webhook struct {
	Namespace string
	// Labels narrow it to some pods. An eviction has no labels.
	Labels map[string]string
	// Evictions makes it validate evictions instead.
	Evictions bool
	// Timeout is 10 seconds unless it is set.
	Timeout  time.Duration
	FailOpen bool
	Answer   Answer
}

// An Answer returns the status code of a denial, or Allow.
type Answer func(context.Context, *admissionv1.AdmissionRequest) int32

// Allow is the answer that admits a request.
const Allow = 0

// Hang answers only when the API server has given up.
func Hang(ctx context.Context, _ *admissionv1.AdmissionRequest) int32 {
	<-ctx.Done()
	panic(http.ErrAbortHandler)
}

// Deny denies every request with a status code.
func Deny(code int32) Answer {
	return func(context.Context, *admissionv1.AdmissionRequest) int32 { return code }
}

// AllowAfter admits every request after a delay.
func AllowAfter(delay time.Duration) Answer {
	return func(context.Context, *admissionv1.AdmissionRequest) int32 {
		time.Sleep(delay)
		return Allow
	}
}

// Webhook starts a webhook, and returns once the API server calls it.
func (k *Kit) Webhook(hook Webhook) error {
	var called atomic.Bool
	server := k.serve(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		// The server notices that a caller has left only once the body is read to its end.
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &review) != nil || review.Request == nil {
			http.Error(w, "not an admission review", http.StatusBadRequest)
			return
		}
		response := &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		if review.Request.Resource.Resource == "configmaps" {
			called.Store(true)
		} else if code := hook.Answer(r.Context(), review.Request); code != Allow {
			response.Allowed, response.Result = false, &metav1.Status{Code: code, Message: "this pod must stay"}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: response})
	})

	name, operation, resource, policy := uniqueName("sick-webhook"), "DELETE", "pods", "Fail"
	if hook.Evictions {
		operation, resource = "CREATE", "pods/eviction"
	}
	if hook.FailOpen {
		policy = "Ignore"
	}
	labels, err := json.Marshal(hook.Labels)
	if err != nil {
		return err
	}
	// The rule for ConfigMaps shows when the webhook is in force, with no wait for an answer that hangs.
	_, err = k.create("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", fmt.Sprintf(`
metadata: {name: %s}
webhooks:
- name: %[1]s.example.com
  clientConfig: {url: %q, caBundle: %q}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %q}}
  objectSelector: {matchLabels: %s}
  rules:
  - {apiGroups: [""], apiVersions: [v1], operations: [%s], resources: [%s]}
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
  failurePolicy: %s
  timeoutSeconds: %.0f
  sideEffects: None
  admissionReviewVersions: [v1]`, name, server.URL, base64.StdEncoding.EncodeToString(Certificate(server)),
		hook.Namespace, labels, operation, resource, policy, cmp.Or(hook.Timeout, 10*time.Second).Seconds()))
	if err != nil {
		return err
	}
	k.onClose(func() {
		_ = k.cluster.Client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Delete(context.WithoutCancel(k.ctx), name, metav1.DeleteOptions{})
	})
	probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: hook.Labels}}
	return testcluster.Eventually(k.ctx, func() error {
		_, err := k.cluster.Client.CoreV1().ConfigMaps(hook.Namespace).Create(k.ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err == nil && !called.Load() {
			err = errors.New("the API server does not call the webhook")
		}
		return err
	})
}
