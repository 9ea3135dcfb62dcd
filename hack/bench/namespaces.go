package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd/api"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testpod"
	"podsweep/internal/testkit/testsick"
)

// namespaces compares a plan of many distant namespaces with listing them in turn.
func (b *bench) namespaces() error {
	count := scaled(2000)
	var leaks []testpod.Pod
	for i := range count {
		name := fmt.Sprintf("team-%04d", i)
		if err := b.cluster.CreateNamespace(b.ctx, name, map[string]string{"sweep": "true"}); err != nil {
			return err
		}
		leaks = slices.AppendSeq(leaks, pods(name, 1, testpod.Succeeded, every))
	}
	proxy, err := b.cluster.StartProxy()
	if err != nil {
		return err
	}
	defer proxy.Close()
	a, err := b.newAccount("distant", api.Cluster{Server: proxy.URL, CertificateAuthorityData: testsick.Certificate(proxy.Server)})
	if err = errors.Join(err, b.write("rules.yaml", finishedRules), b.cluster.Seed(b.ctx, slices.Values(leaks))); err != nil {
		return err
	}
	proxy.Inject(testsick.Distant(300 * time.Millisecond))

	sampled, start := min(20, count), time.Now()
	for _, pod := range leaks[:sampled] {
		if _, err := a.client.CoreV1().Pods(pod.Namespace).List(b.ctx, metav1.ListOptions{}); err != nil {
			return err
		}
	}
	inTurn := time.Since(start).Seconds() * float64(count) / float64(sampled)

	proxy.Forget()
	plan, err := b.timed(a, "plan", "--namespace-selector", "sweep=true")
	if err != nil {
		return err
	}
	if found := plan.outcomes["would-delete"] + plan.outcomes["deferred"]; found != count {
		return fmt.Errorf("the plan found %d of %d pods", found, count)
	}
	fmt.Printf("\n| %d namespaces, 300 ms away | Wall s | Lists | Wall / in turn | Within a tenth |\n| --- | --- | --- | --- | --- |\n", count)
	fmt.Printf("| listing them in turn, scaled up from %d | %.1f | %d | 1.000 | |\n", sampled, inTurn, count)
	fmt.Printf("| podsweep plan | %.1f | %d | %.3f | %s |\n",
		plan.seconds, len(proxy.Requests(testcluster.Request.IsPodList)), plan.seconds/inTurn, yesOrNo(plan.seconds <= inTurn/10))
	return nil
}
