// Package config turns variables and flags into typed settings, and finds the
// rules and the cluster that they point to.
package config

import (
	"log/slog"
	"net/url"
	"time"

	"podsweep/internal/duration"
)

// DefaultRules is read whenever it exists and no other path is given.
const DefaultRules = "/etc/podsweep/rules.yaml"

// Settings are checked values. Those that depend on the terminal or on the
// cluster are empty until they are given.
type Settings struct {
	Rules   string
	Presets []string

	Namespaces        []string
	AllNamespaces     bool
	NamespaceSelector string
	ExcludeNamespaces []string
	// BadScope is set if a mistake leaves open which namespaces are meant.
	BadScope bool

	DryRun                bool
	Rate                  float64
	MaxDeletes            int
	AbortAbove            int
	Concurrency, PageSize int
	Timeout, Jitter       time.Duration

	PushgatewayURL *url.URL
	PushgatewayJob string
	ArchiveDir     string
	Events         bool

	Output    string
	LogLevel  slog.Level
	LogFormat string

	Kubeconfig, Context string
}

// ManyNamespaces reports whether the cluster decides which namespaces are swept.
func (s *Settings) ManyNamespaces() bool { return s.AllNamespaces || s.NamespaceSelector != "" }

// variables holds the PODSWEEP_ variables as text, so that a flag can replace
// one before it is parsed. An envconfig:"NAME" tag would also read the bare NAME.
type variables struct {
	Rules             string
	Presets           string
	Namespace         string
	AllNamespaces     string `split_words:"true"`
	NamespaceSelector string `split_words:"true"`
	ExcludeNamespaces string `split_words:"true"`
	DryRun            string `split_words:"true"`
	Rate              string
	MaxDeletes        string `split_words:"true"`
	AbortAbove        string `split_words:"true"`
	Concurrency       string
	PageSize          string `split_words:"true"`
	Timeout           string
	Jitter            string
	PushgatewayURL    string `split_words:"true"`
	PushgatewayJob    string `split_words:"true"`
	ArchiveDir        string `split_words:"true"`
	Events            string
	Output            string
	LogLevel          string `split_words:"true"`
	LogFormat         string `split_words:"true"`
}

// A setting is one variable and its flag.
type setting struct {
	name, shorthand string
	// kind is what the help calls the value; "bool" and "list" also shape the flag.
	kind         string
	defaultValue string
	variable     *string
	parse        func(string) error
	help         string
}

func table(v *variables, s *Settings) []setting {
	return []setting{
		{"RULES", "f", "path", "", &v.Rules, into(&s.Rules, asText),
			"rules file, directory of them, or - for standard input (default " + DefaultRules + ")"},
		{"PRESETS", "", "list", "", &v.Presets, into(&s.Presets, asPresets),
			"presets to add; with these no rules file is needed"},
		{"NAMESPACE", "n", "list", "", &v.Namespace, into(&s.Namespaces, asNamespaces),
			"namespaces to sweep (default the context's, or the pod's own)"},
		{"ALL_NAMESPACES", "A", "bool", "false", &v.AllNamespaces, into(&s.AllNamespaces, asBool),
			"sweep every namespace that is not excluded"},
		{"NAMESPACE_SELECTOR", "", "selector", "", &v.NamespaceSelector, into(&s.NamespaceSelector, asSelector),
			"sweep the namespaces with these labels that are not excluded"},
		{"EXCLUDE_NAMESPACES", "", "list", "kube-*", &v.ExcludeNamespaces, into(&s.ExcludeNamespaces, asGlobs),
			"globs that --all-namespaces and --namespace-selector leave out, or none"},
		{"DRY_RUN", "", "bool", "false", &v.DryRun, into(&s.DryRun, asBool),
			"remove nothing, but still log and push metrics"},
		{"RATE", "", "number", "20", &v.Rate, into(&s.Rate, asRate),
			"removal requests a second, or unlimited"},
		{"MAX_DELETES", "", "count", "1000", &v.MaxDeletes, into(&s.MaxDeletes, asCap),
			"most pods to remove in one run, or unlimited"},
		{"ABORT_ABOVE", "", "count", "off", &v.AbortAbove, into(&s.AbortAbove, asThreshold),
			"with more pods to remove than this, remove none and fail"},
		{"CONCURRENCY", "", "count", "32", &v.Concurrency, into(&s.Concurrency, asCount(1000)),
			"requests in flight at once"},
		{"PAGE_SIZE", "", "count", "500", &v.PageSize, into(&s.PageSize, asCount(100_000)),
			"pods in each page of a list"},
		{"TIMEOUT", "", "duration", "10m", &v.Timeout, into(&s.Timeout, asTimeout),
			"time for the sweep; report and push get 20s more"},
		{"JITTER", "", "duration", "0s", &v.Jitter, into(&s.Jitter, duration.Parse),
			"longest random wait before a run"},
		{"PUSHGATEWAY_URL", "", "url", "", &v.PushgatewayURL, into(&s.PushgatewayURL, asURL),
			"Pushgateway that receives a run's metrics"},
		{"PUSHGATEWAY_JOB", "", "name", "podsweep", &v.PushgatewayJob, into(&s.PushgatewayJob, asJob),
			"job label of the metrics"},
		{"ARCHIVE_DIR", "", "path", "", &v.ArchiveDir, into(&s.ArchiveDir, asText),
			"directory for each pod's manifest and logs, saved before its removal"},
		{"EVENTS", "", "bool", "false", &v.Events, into(&s.Events, asBool),
			"record an Event for each removal"},
		{"OUTPUT", "o", "format", "", &v.Output, into(&s.Output, asOneOf("table", "json", "none")),
			"table, json or none (default table; none for run off a terminal)"},
		{"LOG_LEVEL", "", "level", "info", &v.LogLevel, into(&s.LogLevel, asLevel),
			"debug, info, warn or error"},
		{"LOG_FORMAT", "", "format", "", &v.LogFormat, into(&s.LogFormat, asOneOf("text", "json")),
			"text or json (default text on a terminal, else json)"},
	}
}

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		value, err := parse(text)
		if err == nil {
			*field = value
		}
		return err
	}
}
