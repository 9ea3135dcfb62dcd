package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/kelseyhightower/envconfig"
	"github.com/spf13/pflag"

	"podsweep/internal/text"
)

const prefix = "PODSWEEP_"

func (s setting) flagName() string { return strings.ToLower(strings.ReplaceAll(s.name, "_", "-")) }

// A flagValue holds a flag's text, to be parsed like the variable's.
type flagValue struct {
	setting
	text  string
	given bool
}

func (f *flagValue) String() string { return f.text }
func (f *flagValue) Type() string   { return f.kind }

func (f *flagValue) Set(text string) error {
	switch {
	case f.given && f.kind == "list":
		text = f.text + "," + text
	case f.given && f.refuseRepeat != "":
		return errors.New("it can be given only once; " + f.refuseRepeat)
	}
	f.text, f.given = text, true
	return nil
}

// AddFlags defines a flag for every setting.
func AddFlags(flags *pflag.FlagSet) {
	for _, s := range table(&variables{}, &Settings{}) {
		flag := flags.VarPF(&flagValue{setting: s, text: s.defaultValue}, s.flagName(), s.shorthand, s.help)
		if s.kind == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
	flags.String("kubeconfig", "", "kubeconfig `file` (default $KUBECONFIG, ~/.kube/config, or the pod's ServiceAccount)")
	flags.String("context", "", "`name` of the kubeconfig context")
}

// Load reads the variables and the flags that AddFlags defined. With an error
// it still returns the settings that were good, so that the failure can be
// logged, reported and pushed.
func Load(flags *pflag.FlagSet) (Settings, error) {
	var v variables
	settings := Settings{Kubeconfig: flags.Lookup("kubeconfig").Value.String(), Context: flags.Lookup("context").Value.String()}
	all := table(&v, &settings)
	errs := append(unknownVariables(all), envconfig.Process("podsweep", &v))
	for _, s := range all {
		if err := s.load(flags); err != nil {
			errs = append(errs, err)
			settings.BadScope = settings.BadScope || s.selectsNamespaces
		}
	}
	var err error
	if settings.Scope, err = settings.Scope.resolveConflict(flags); err != nil {
		errs, settings.BadScope = append(errs, err), true
	}
	return settings, errors.Join(errs...)
}

// load treats an empty value as an unset one, except where that could widen a run.
func (s setting) load(flags *pflag.FlagSet) error {
	value, origin := strings.TrimSpace(*s.variable), prefix+s.name
	_, given := os.LookupEnv(origin)
	refuseEmpty := s.refuseEmpty != nil && s.refuseEmpty()
	if flag := flags.Lookup(s.flagName()); flag.Changed {
		typed := strings.TrimSpace(flag.Value.String())
		if typed != "" || !s.emptyFlagUsesVariable {
			value, origin, given = typed, "--"+flag.Name, true
		}
		refuseEmpty = refuseEmpty || s.kind == "path"
	}
	if given && value == "" && refuseEmpty {
		return fmt.Errorf("%s is empty; give it a value, or leave it out", origin)
	}
	if value = cmp.Or(value, s.defaultValue); value == "" {
		return nil
	}
	if err := s.parse(value); err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	return nil
}

// serviceVariable matches what Kubernetes sets for a Service named podsweep or podsweep-*.
var serviceVariable = regexp.MustCompile(`^PODSWEEP_(PORT=|\w+_PORT=(tcp|udp|sctp)://|(\w+_)?(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)=)`)

// unknownVariables refuses what is not a setting: a mistyped DRY_RUN must not delete.
func unknownVariables(all []setting) []error {
	var known []string
	for _, s := range all {
		known = append(known, s.name)
	}
	var errs []error
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(entry, "=")
		rest, ours := strings.CutPrefix(strings.ToUpper(name), prefix)
		if !ours || serviceVariable.MatchString(entry) || slices.Contains(known, rest) && name == prefix+rest {
			continue
		}
		fix := `unset it, or see "podsweep --help"`
		if guess := text.Closest(rest, known); guess != "" {
			fix = "did you mean " + prefix + guess + "?"
		}
		errs = append(errs, fmt.Errorf("%s is not a setting; %s", name, fix))
	}
	return errs
}
