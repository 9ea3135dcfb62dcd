package kube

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

	"podsweep/internal/text"
)

// The errors that a caller acts on. Test for them with errors.Is.
var (
	// ErrGone is a 404 for the very object that was asked for.
	ErrGone = errors.New("it is gone")
	// ErrChanged means that the pod is not the version that was asked for.
	ErrChanged = errors.New("it has changed")
	// ErrBudget is a disruption budget's refusal of an eviction.
	ErrBudget = errors.New("a disruption budget refused")
	// ErrNotNow is a webhook's 429, with which it asks for a later try, as
	// KubeVirt's does while it migrates a machine.
	ErrNotNow = errors.New("a webhook refused for now")
	// ErrNamespaceTerminating means that the namespace takes no more evictions.
	ErrNamespaceTerminating = errors.New("the namespace is being deleted")
	// ErrDeleteForbidden means that RBAC will refuse every pod of the namespace.
	ErrDeleteForbidden = errors.New("deleting pods is forbidden")
	// ErrServerDown marks a failure after which more requests are pointless.
	ErrServerDown = errors.New("the API server is out of reach")
)

// A classifiedError keeps the server's words, and is also one of the errors above.
type classifiedError struct {
	error
	class error
}

func (e classifiedError) Unwrap() error        { return e.error }
func (e classifiedError) Is(target error) bool { return target == e.class }

// A StoppedError is a request that was not sent, or not again, because the run
// is over.
type StoppedError struct {
	Cause error
	// LastFault is what the attempt before met, if there was one.
	LastFault error
}

func (e StoppedError) Error() string { return e.Cause.Error() + LastFault(e) }

// IsStopped reports whether err is a StoppedError.
func IsStopped(err error) bool {
	_, stopped := errors.AsType[StoppedError](err)
	return stopped
}

// LastFault says what a request was retrying when the run ended, or returns "".
func LastFault(err error) string {
	if stopped, ok := errors.AsType[StoppedError](err); ok && stopped.LastFault != nil {
		return " (last fault: " + Describe(stopped.LastFault) + ")"
	}
	return ""
}

// NotRetryable marks an error of the caller's own, which another attempt cannot cure.
func NotRetryable(err error) error { return notRetryableError{err} }

type notRetryableError struct{ error }

func (e notRetryableError) Unwrap() error { return e.error }

// Describe returns the text of an error, which a server may make any length.
func Describe(err error) string { return text.Clip(err.Error(), 500) }

// DescribeBudget returns the text of an ErrBudget. The server names the budget
// in the cause, and not in the message.
func DescribeBudget(err error) string {
	if cause, ok := apierrors.StatusCause(err, policyv1.DisruptionBudgetCause); ok && cause.Message != "" {
		return text.Clip(cause.Message, 500)
	}
	return Describe(err)
}

// IsForbidden reports whether the server answered 403.
func IsForbidden(err error) bool { return statusCode(err) == http.StatusForbidden }

// statusOf returns the server's answer in err, or the zero value if there was none.
func statusOf(err error) metav1.Status {
	if answer, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return answer.ErrStatus
	}
	return metav1.Status{}
}

func statusCode(err error) int { return int(statusOf(err).Code) }

// isRetryable reports whether the same request could succeed a moment later.
func isRetryable(err error) bool {
	if IsStopped(err) || errors.As(err, new(notRetryableError)) || errors.As(err, new(*tls.CertificateVerificationError)) ||
		isBudgetRefusal(err) || isWebhookDenial(err) {
		return false
	}
	code := statusCode(err)
	return code == 0 || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
}

// isThrottled is true of the 429 of a server that is overloaded.
func isThrottled(err error) bool {
	return statusCode(err) == http.StatusTooManyRequests && !isBudgetRefusal(err) && !isWebhookDenial(err)
}

var webhookDenial = regexp.MustCompile(`^admission webhook "[^"]*" denied the request`)

// isWebhookDenial goes by the message, because a webhook may choose any code.
func isWebhookDenial(err error) bool { return webhookDenial.MatchString(statusOf(err).Message) }

func isWebhookFailure(err error) bool {
	return isInternalError(err) && strings.Contains(statusOf(err).Message, "failed calling webhook")
}

// isServerTimeout is the API server's own 504, which shows that it is up.
func isServerTimeout(err error) bool {
	return statusCode(err) == http.StatusGatewayTimeout && !apierrors.IsUnexpectedServerError(err)
}

func isInternalError(err error) bool { return statusCode(err) == http.StatusInternalServerError }

// isOutage is true if the API server, or the way to it, is down. A request that
// hangs shows no such thing: one webhook is enough for that.
func isOutage(err error) bool {
	code := statusCode(err)
	return code == 0 && !errors.As(err, new(timeoutError)) || code > http.StatusInternalServerError && !isServerTimeout(err)
}

func isDialError(err error) bool {
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "dial"
}

// hadNoEffect reports whether a request that failed was certainly not carried
// out. A lost reply proves nothing, nor does a 5xx: the write may have landed.
func hadNoEffect(err error) bool {
	code := statusCode(err)
	return IsStopped(err) || isDialError(err) || isBudgetRefusal(err) || isWebhookDenial(err) || isWebhookFailure(err) ||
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

// IsDeniedByRBAC tells authorization, which will refuse every pod of a
// namespace, from admission, which refuses this one.
func IsDeniedByRBAC(err error) bool {
	return IsForbidden(err) && rbacDenial.MatchString(statusOf(err).Message)
}
