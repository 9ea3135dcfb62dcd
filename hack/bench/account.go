package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testtool"
)

const accountName = "sweeper"

// An account is a ServiceAccount with a ClusterRole. Unlike the cluster's
// administrator, it is subject to priority and fairness, and can use a proxy.
type account struct {
	kubeconfig string
	client     *kubernetes.Clientset
}

// newAccount returns one that may do anything.
func (b *bench) newAccount(namespace string, server api.Cluster) (account, error) {
	return b.newAccountWithRole(namespace, "cluster-admin", server)
}

func (b *bench) newAccountWithRole(namespace, clusterRole string, server api.Cluster) (a account, err error) {
	accounts := b.cluster.Client.CoreV1().ServiceAccounts(namespace)
	if err := b.cluster.CreateNamespace(b.ctx, namespace, nil); err != nil {
		return a, err
	}
	if _, err := accounts.Create(b.ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: accountName}}, metav1.CreateOptions{}); err != nil {
		return a, err
	}
	_, err = b.cluster.Client.RbacV1().ClusterRoleBindings().Create(b.ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: namespace},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: clusterRole},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: namespace, Name: accountName}},
	}, metav1.CreateOptions{})
	if err != nil {
		return a, err
	}
	token, err := accounts.CreateToken(b.ctx, accountName, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	if err != nil {
		return a, err
	}
	a.kubeconfig = filepath.Join(b.cluster.Dir, namespace+".kubeconfig")
	err = clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{"bench": &server},
		AuthInfos:      map[string]*api.AuthInfo{"bench": {Token: token.Status.Token}},
		Contexts:       map[string]*api.Context{"bench": {Cluster: "bench", AuthInfo: "bench"}},
		CurrentContext: "bench",
	}, a.kubeconfig)
	if err != nil {
		return a, err
	}
	config, err := clientcmd.BuildConfigFromFlags("", a.kubeconfig)
	if err != nil {
		return a, err
	}
	config.QPS = -1
	if a.client, err = kubernetes.NewForConfig(config); err != nil {
		return a, err
	}
	return a, testcluster.Eventually(b.ctx, func() error {
		_, err := a.client.CoreV1().Pods(namespace).List(b.ctx, metav1.ListOptions{Limit: 1})
		return err
	})
}

// command prepares podsweep with rules.yaml and the JSON report.
func (b *bench) command(ctx context.Context, kubeconfig string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, b.podsweep, append(args, "-f", "rules.yaml", "-o", "json")...)
	command.Dir, command.Env = b.cluster.Dir, testtool.CleanEnvironment(b.cluster.Dir, "KUBECONFIG="+kubeconfig)
	return command
}

// A timedRun is how long podsweep took, and how many pods had each outcome.
type timedRun struct {
	seconds  float64
	outcomes map[string]int
}

// timed takes a run that fails for a result, if it has a report.
func (b *bench) timed(a account, args ...string) (timedRun, error) {
	start := time.Now()
	output, runErr := b.command(b.ctx, a.kubeconfig, args...).Output()
	seconds := time.Since(start).Seconds()
	var report struct {
		Summary struct{ Outcomes map[string]int }
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return timedRun{}, fmt.Errorf("%v gave no report: %w", args, errors.Join(runErr, err))
	}
	return timedRun{seconds, report.Summary.Outcomes}, nil
}
