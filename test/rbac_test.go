package test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	. "podsweep/internal/testkit/testpod"
)

const demandingRules = `rules:
- {name: orphans, owner: gone, olderThan: 1h}
- {name: lost, phase: Running, node: gone, olderThan: 1h}
- {name: stuck, action: force, phase: Failed, terminating: true, olderThan: 1h, removeFinalizers: example.com/a}
`

// sweepEverything needs every permission, and reports whether it lost nothing.
func (w *world) sweepEverything() bool {
	w.rules(demandingRules)
	pods := []Pod{Running("lost", day).OnNode("gone").NotReady(day), Failed("stuck", day).Finalizer("example.com/a").Terminating(day)}
	for kind, version := range map[string]string{
		"Job": "batch/v1", "ReplicaSet": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1", "ReplicationController": "v1", "Lease": "coordination.k8s.io/v1",
	} {
		pods = append(pods, Succeeded(strings.ToLower(kind), day).OwnedBy(version, kind, "gone"))
	}
	w.seed(pods...)
	run := w.start("run", "-o", "json", "--events", "--archive-dir", "archive")
	_ = run.Wait()
	w.Log(run.output())
	return run.report().Summary.Outcomes["deleted"] == len(pods) && strings.Count(w.kubectl("", "get", "events", "-o", "name"), "\n") == len(pods)
}

func (p *process) roles() []rbacv1.Role {
	var list rbacv1.RoleList
	p.w.check(json.Unmarshal(p.stdout.Bytes(), &list))
	return slices.DeleteFunc(list.Items, func(role rbacv1.Role) bool { return role.Rules == nil })
}

// permissions maps each, such as "get jobs.batch", to whether it is cluster-wide.
func (p *process) permissions() map[string]bool {
	all := map[string]bool{}
	for _, role := range p.roles() {
		for _, rule := range role.Rules {
			for _, verb := range rule.Verbs {
				all[strings.TrimSuffix(verb+" "+rule.Resources[0]+"."+rule.APIGroups[0], ".")] = role.Kind == "ClusterRole"
			}
		}
	}
	return all
}

func TestWhatRBACPrintsIsEnoughAndNoMore(t *testing.T) {
	t.Parallel()
	w := bareWorld(t, shared)
	w.rules(demandingRules)
	args := []string{"rbac", "--events", "--archive-dir", "archive", "--service-account", "sweeper", "--owner-resource", "leases.coordination.k8s.io"}
	w.kubectl(w.podsweep(0, args...).neverSays("*").stdout.String(), "apply", "-f", "-")
	printed := w.podsweep(0, append(args, "-o", "json")...)
	for _, role := range printed.roles() {
		w.awaitGrant(w.namespace+":sweeper", role.Namespace, role.Rules)
	}
	if !w.sweepEverything() {
		t.Fatal("the permissions are not enough")
	}

	permissions := printed.permissions()
	for withheld := range permissions {
		t.Run("without "+withheld, func(t *testing.T) {
			t.Parallel()
			w := bareWorld(t, shared)
			for permission, clusterWide := range permissions {
				if permission != withheld && clusterWide {
					w.allowIn("", permission)
				} else if permission != withheld {
					w.allow(permission)
				}
			}
			if w.sweepEverything() {
				t.Error("it is not needed")
			}
		})
	}
}

func TestRBACFollowsTheSettings(t *testing.T) {
	w := newWorld(t)
	for args, want := range map[string]map[string]bool{
		"":                         {"list pods": false, "delete pods": false},
		"--dry-run --events":       {"list pods": false},
		"-A":                       {"list pods": true, "delete pods": true},
		"--namespace-selector a=b": {"list pods": true, "delete pods": true, "list namespaces": true},

		"--cluster-owner-resource fleets.example.com": {"list pods": false, "delete pods": false, "get fleets.example.com": true},
	} {
		if got := w.podsweep(0, strings.Fields("rbac -o json "+args)...).permissions(); !maps.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", args, got, want)
		}
	}
	if roles := w.podsweep(0, "rbac", "-o", "json", "-n", "a,b").roles(); len(roles) != 2 || roles[1].Namespace != "b" {
		t.Errorf("for two namespaces: %v", roles)
	}
	w.podsweep(2, "rbac", "--owner-resource", "*").says("is not a resource")
	w.expectRequests("", 0)
}
