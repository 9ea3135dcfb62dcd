package test

import (
	"encoding/json"
	"net/url"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"podsweep/internal/testkit/testcluster"
	. "podsweep/internal/testkit/testpod"
)

func TestAlertsWithPromtool(t *testing.T) {
	newWorld(t).tool("promtool", "test", "rules", repository+"/manifests/monitoring/alerts_test.yaml").exits(0).says("SUCCESS")
}

// monitoringQueries maps the name of each alert and panel to its query.
func monitoringQueries(w *world) map[string]string {
	var alerts struct {
		Groups []struct {
			Rules []struct{ Alert, Expr string }
		}
	}
	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr string }
		}
	}
	w.check(yaml.Unmarshal(must(os.ReadFile("../manifests/monitoring/alerts.yaml")), &alerts))
	w.check(json.Unmarshal(must(os.ReadFile("../manifests/monitoring/dashboard.json")), &dashboard))
	queries := map[string]string{}
	for _, rule := range alerts.Groups[0].Rules {
		queries[rule.Alert] = rule.Expr
		if !strings.Contains(page("alerts.md"), "## "+rule.Alert) {
			w.Errorf("docs/alerts.md does not cover %s", rule.Alert)
		}
	}
	for _, panel := range dashboard.Panels {
		queries[panel.Title] = strings.NewReplacer("$job", ".+", "$namespace", ".+").Replace(panel.Targets[0].Expr)
	}
	return queries
}

func TestEveryQueryFindsTheMetricsOfRealSweeps(t *testing.T) {
	w := newWorld(t)
	own := must(testcluster.StartWebServer(t.Context(), "pushgateway"))
	defer own.Stop()
	w.write("prometheus.yaml", `{rule_files: ["`+repository+`/manifests/monitoring/alerts.yaml"], scrape_configs: [{job_name: pushgateway, honor_labels: true,
  scrape_interval: 1s, static_configs: [{targets: ["`+strings.TrimPrefix(own.URL, "http://")+`"]}]}]}`)
	prometheus := must(testcluster.StartWebServer(t.Context(), "prometheus", "--config.file="+w.path("prometheus.yaml"), "--storage.tsdb.path="+w.path("data")))
	defer prometheus.Stop()
	series := func(query string) int {
		var reply struct {
			Data struct{ Result []json.RawMessage }
		}
		w.check(json.Unmarshal([]byte(must(prometheus.Get(t.Context(), "/api/v1/query?query="+url.QueryEscape(query)))), &reply))
		return len(reply.Data.Result)
	}

	w.rules("rules: [{name: orphans, owner: missing, olderThan: 1h}]")
	w.env = []string{"PODSWEEP_PUSHGATEWAY_URL=" + own.URL, "PODSWEEP_MAX_DELETES=1"}
	w.seed(append(leaks(3), Failed("hidden", day).OwnedBy("batch/v1", "Job", "x"))...)
	w.sweep(0)
	w.sweep(0, "--dry-run", "--pushgateway-job", "dryRun")
	w.sweep(1, "-n", "forbidden")
	w.eventually("a scrape", func() bool { return series("podsweep_run_success") == 3 })

	// These two wait for hours, so each is also tried with its waiting taken out.
	impatient := strings.NewReplacer(") > 2 * 3600", ") > 0", "offset 1h)", ") - 1")
	for name, query := range monitoringQueries(w) {
		if series(query)+series(impatient.Replace(query)) == 0 {
			t.Errorf("%s finds nothing: %s", name, query)
		}
	}
}
