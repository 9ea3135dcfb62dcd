package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/rbac"
	"podsweep/internal/text"
)

// A Sweeper is a container that runs podsweep in a CronJob.
type Sweeper struct {
	CronJob types.NamespacedName
	// NamespaceAssumed is set if the CronJob does not name its namespace.
	NamespaceAssumed bool

	manifests *Manifests
	job       *batchv1.JobSpec
	container corev1.Container
}

var podsweepImage = regexp.MustCompile(`(^|/)podsweep(:[^/]*|@[^/]*)?$`)

func runsPodsweep(c corev1.Container) bool {
	return c.Name == "podsweep" || podsweepImage.MatchString(c.Image) || len(c.Command) > 0 && path.Base(c.Command[0]) == "podsweep" ||
		slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return strings.HasPrefix(v.Name, "PODSWEEP_") })
}

// Account is the ServiceAccount that the pod runs as.
func (s Sweeper) Account() types.NamespacedName {
	pod := &s.job.Template.Spec
	return types.NamespacedName{Namespace: s.CronJob.Namespace, Name: cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default")}
}

// HasAccount is false if the account would have to come from elsewhere.
func (s Sweeper) HasAccount() bool {
	return s.manifests.accounts[s.Account()] != nil || s.Account().Name == "default"
}

// HasToken reports whether the container gets credentials of its account.
func (s Sweeper) HasToken() bool {
	automount := s.job.Template.Spec.AutomountServiceAccountToken
	if account := s.manifests.accounts[s.Account()]; account != nil {
		automount = cmp.Or(automount, account.AutomountServiceAccountToken)
	}
	return automount == nil || *automount || s.mountOf("/var/run/secrets/kubernetes.io/serviceaccount/token") != nil
}

// Grants returns what the manifests allow the account.
func (s Sweeper) Grants() rbac.Grants {
	var roles []rbac.Object
	for _, key := range slices.Sorted(maps.Keys(s.manifests.roles)) {
		roles = append(roles, s.manifests.roles[key])
	}
	return rbac.GrantsTo(s.Account(), roles)
}

// Deadline is when Kubernetes ends a run, or 0 for never.
func (s Sweeper) Deadline() (shortest time.Duration) {
	for _, seconds := range []*int64{s.job.ActiveDeadlineSeconds, s.job.Template.Spec.ActiveDeadlineSeconds} {
		if seconds != nil && (shortest == 0 || time.Duration(*seconds)*time.Second < shortest) {
			shortest = time.Duration(*seconds) * time.Second
		}
	}
	return shortest
}

// Environment returns the container's variables as the kubelet would set them,
// and a sentence for each source of settings that the manifests do not hold.
func (s Sweeper) Environment() (variables map[string]string, unknown []string) {
	variables = map[string]string{}
	for _, from := range s.container.EnvFrom {
		switch {
		case from.SecretRef != nil:
			unknown = append(unknown, "the variables of the Secret "+from.SecretRef.Name)
		case from.ConfigMapRef == nil:
		case s.configMap(from.ConfigMapRef.Name) == nil:
			unknown = append(unknown, "the variables of the ConfigMap "+from.ConfigMapRef.Name)
		default:
			for name, value := range s.configMap(from.ConfigMapRef.Name).Data {
				variables[from.Prefix+name] = value
			}
		}
	}
	for _, variable := range s.container.Env {
		value, known := s.valueOf(variable, variables)
		if variables[variable.Name] = value; !known {
			delete(variables, variable.Name)
		}
		// This one is meant to come from a Secret, and bears on no permission.
		if !known && strings.HasPrefix(variable.Name, "PODSWEEP_") && variable.Name != "PODSWEEP_PUSHGATEWAY_URL" {
			unknown = append(unknown, "the value of "+variable.Name)
		}
	}
	return variables, unknown
}

// valueOf reads no Secret: one in git is encrypted, and an error would print it.
func (s Sweeper) valueOf(variable corev1.EnvVar, earlier map[string]string) (value string, known bool) {
	switch from := variable.ValueFrom; {
	case from == nil:
		return expand(variable.Value, earlier), true
	case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
		return s.CronJob.Namespace, true
	case from.ConfigMapKeyRef != nil && s.configMap(from.ConfigMapKeyRef.Name) != nil:
		value, known = s.configMap(from.ConfigMapKeyRef.Name).Data[from.ConfigMapKeyRef.Key]
	}
	return value, known
}

func (s Sweeper) configMap(name string) *corev1.ConfigMap {
	return s.manifests.configMaps[types.NamespacedName{Namespace: s.CronJob.Namespace, Name: name}]
}

// Args returns the command line, without the program's name.
func (s Sweeper) Args(variables map[string]string) (args []string, err error) {
	written := s.container.Args
	switch command := s.container.Command; {
	case len(command) > 0 && path.Base(command[0]) != "podsweep":
		return nil, fmt.Errorf("its command is %s, so its settings cannot be checked; let it start podsweep directly", text.Quote(command[0]))
	case len(command) > 0:
		written = slices.Concat(command[1:], written)
	case len(written) == 0:
		// The image's default.
		written = []string{"run"}
	}
	if len(written) == 0 {
		return nil, errors.New("its command replaces the image's default arguments, so it only prints the help; add args: [run]")
	}
	for _, arg := range written {
		args = append(args, expand(arg, variables))
	}
	return args, nil
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces $(NAME) as the kubelet does, which leaves an unknown name as it is.
func expand(written string, variables map[string]string) string {
	return reference.ReplaceAllStringFunc(written, func(found string) string {
		if found == "$$" {
			return "$"
		}
		if value, known := variables[found[2:len(found)-1]]; known {
			return value
		}
		return found
	})
}
