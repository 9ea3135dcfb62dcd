package sweep

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"regexp"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/archive"
	"podsweep/internal/text"
)

// statusOf returns the server's answer in err, or the zero value if there was none.
func statusOf(err error) metav1.Status {
	var answer *apierrors.StatusError
	if errors.As(err, &answer) {
		return answer.ErrStatus
	}
	return metav1.Status{}
}

func statusCode(err error) int { return int(statusOf(err).Code) }

func describe(err error) string { return text.Clip(err.Error(), 500) }

// mayPass reports whether the same request could succeed a moment later.
func mayPass(err error) bool {
	var certificate *tls.CertificateVerificationError
	if isStopped(err) || errors.Is(err, archive.ErrWrite) || errors.As(err, &certificate) || isBudgetRefusal(err) {
		return false
	}
	code := statusCode(err)
	return code == 0 || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
}

func isThrottled(err error) bool { return statusCode(err) == http.StatusTooManyRequests }

func isInternalError(err error) bool { return statusCode(err) == http.StatusInternalServerError }

// isOutage is true if the API server, or the way to it, is down.
func isOutage(err error) bool {
	return statusCode(err) == 0 || statusCode(err) > http.StatusInternalServerError
}

func isUnreachable(err error) bool {
	var network *net.OpError
	return errors.As(err, &network) && network.Op == "dial"
}

// hadNoEffect reports whether a request that failed was certainly not carried
// out. A lost reply proves nothing, nor does a 5xx: the write may have landed.
func hadNoEffect(err error) bool {
	code := statusCode(err)
	webhookDown := isInternalError(err) && strings.Contains(err.Error(), "failed calling webhook")
	return isStopped(err) || isUnreachable(err) || isBudgetRefusal(err) || webhookDown ||
		code != 0 && code < http.StatusInternalServerError
}

// isBudgetRefusal tells a disruption budget's 429 from that of an overloaded
// server. A pod under two budgets gets a 500 that no retry will change.
func isBudgetRefusal(err error) bool {
	status := statusOf(err)
	return apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause) ||
		status.Details != nil && strings.HasPrefix(status.Details.Kind, "poddisruptionbudget") ||
		strings.Contains(status.Message, "more than one PodDisruptionBudget")
}

// isGone is true of a 404 for this very object. One for the path, from a proxy
// or for a resource that has been uninstalled, says nothing about the object.
func isGone(err error, name string) bool {
	status := statusOf(err)
	return status.Code == http.StatusNotFound && !apierrors.IsUnexpectedServerError(err) &&
		status.Details != nil && status.Details.Name == name
}

var rbacDenial = regexp.MustCompile(`is forbidden: User ".*" cannot \w+ resource`)

// isDeniedByRBAC tells authorization, which will refuse every pod of a
// namespace, from admission, which refuses this one.
func isDeniedByRBAC(err error) bool {
	return statusCode(err) == http.StatusForbidden && rbacDenial.MatchString(statusOf(err).Message)
}

func mayNotDeletePods(err error) bool {
	return isDeniedByRBAC(err) && strings.Contains(err.Error(), `cannot delete resource "pods"`)
}
