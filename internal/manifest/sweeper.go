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

// A sweeper is a container that runs podsweep in a CronJob.
type sweeper struct {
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

// account is the ServiceAccount that the pod runs as.
func (s sweeper) account() types.NamespacedName {
	pod := &s.job.Template.Spec
	return types.NamespacedName{Namespace: s.CronJob.Namespace, Name: cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default")}
}

// hasAccount is false if the account would have to come from elsewhere.
func (s sweeper) hasAccount() bool {
	return s.manifests.accounts[s.account()] != nil || s.account().Name == "default"
}

// hasToken reports whether the container gets credentials of its account.
func (s sweeper) hasToken() bool {
	automount := s.job.Template.Spec.AutomountServiceAccountToken
	if account := s.manifests.accounts[s.account()]; account != nil {
		automount = cmp.Or(automount, account.AutomountServiceAccountToken)
	}
	return automount == nil || *automount || s.mountOf("/var/run/secrets/kubernetes.io/serviceaccount/token") != nil
}

// grants returns what the manifests allow the account.
func (s sweeper) grants() rbac.Grants {
	var roles []rbac.Object
	for _, key := range slices.Sorted(maps.Keys(s.manifests.roles)) {
		roles = append(roles, s.manifests.roles[key])
	}
	return rbac.GrantsTo(s.account(), roles)
}

// deadline is when Kubernetes ends a run, or 0 for never.
func (s sweeper) deadline() (shortest time.Duration) {
	for _, seconds := range []*int64{s.job.ActiveDeadlineSeconds, s.job.Template.Spec.ActiveDeadlineSeconds} {
		if seconds != nil && (shortest == 0 || time.Duration(*seconds)*time.Second < shortest) {
			shortest = time.Duration(*seconds) * time.Second
		}
	}
	return shortest
}

// environment returns the container's variables as the kubelet would set them,
// and a sentence for each source of settings that the manifests do not hold.
func (s sweeper) environment() (variables map[string]string, unknown []string, err error) {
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
				if err := s.manifests.spend(bytesPerValue + len(from.Prefix) + len(name) + len(value)); err != nil {
					return nil, nil, err
				}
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
	return variables, unknown, s.manifests.spend(0)
}

// valueOf reads no Secret: one in git is encrypted, and an error would print it.
func (s sweeper) valueOf(variable corev1.EnvVar, earlier map[string]string) (value string, known bool) {
	switch from := variable.ValueFrom; {
	case from == nil:
		return s.expand(variable.Value, earlier), true
	case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
		return s.CronJob.Namespace, true
	case from.ConfigMapKeyRef != nil && s.configMap(from.ConfigMapKeyRef.Name) != nil:
		value, known = s.configMap(from.ConfigMapKeyRef.Name).Data[from.ConfigMapKeyRef.Key]
	}
	return value, known
}

func (s sweeper) configMap(name string) *corev1.ConfigMap {
	return s.manifests.configMaps[types.NamespacedName{Namespace: s.CronJob.Namespace, Name: name}]
}

// args returns the command line, without the program's name.
func (s sweeper) args(variables map[string]string) (args []string, err error) {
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
		args = append(args, s.expand(arg, variables))
	}
	return args, s.manifests.spend(0)
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces $(NAME) as the kubelet does, which leaves an unknown name as it is.
// It does so too once the budget is spent, which the caller must check.
func (s sweeper) expand(written string, variables map[string]string) string {
	// Past the last bracket, the search for one would start again at each "$(".
	end := strings.LastIndex(written, ")") + 1
	return reference.ReplaceAllStringFunc(written[:end], func(found string) string {
		if found == "$$" {
			return "$"
		}
		// The result is copied as it grows.
		const copies = 4
		if value, known := variables[found[2:len(found)-1]]; known && s.manifests.spend(copies*len(value)) == nil {
			return value
		}
		return found
	}) + strings.ReplaceAll(written[end:], "$$", "$")
}
