package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"podsweep/internal/text"
)

// A flagValue holds a flag's text, to be parsed like the variable's.
type flagValue struct {
	setting
	text  string
	given bool
	// dropped holds the values that a later use of the flag replaced.
	dropped []string
}

func (f *flagValue) String() string { return f.text }
func (f *flagValue) Type() string   { return f.kind }

func (f *flagValue) Set(text string) error {
	switch {
	case !f.given:
	case f.kind == "list":
		text = f.text + "," + text
	case f.refuseRepeat != "":
		return errors.New("it can be given only once; " + f.refuseRepeat)
	default:
		f.dropped = append(f.dropped, strings.TrimSpace(f.text))
	}
	f.text, f.given = text, true
	return nil
}

func flagOf(flags *pflag.FlagSet, name string) *flagValue {
	// AddFlags has defined it.
	value, _ := flags.Lookup(name).Value.(*flagValue)
	return value
}

// AddFlags defines a flag for every setting.
func AddFlags(flags *pflag.FlagSet) {
	for _, s := range table(&variables{}, &Settings{}) {
		flag := flags.VarPF(&flagValue{setting: s, text: s.defaultValue}, s.flagName(), s.shorthand, s.help)
		if s.kind == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
	flags.Var(&flagValue{}, "kubeconfig", "kubeconfig `file` (default $KUBECONFIG, ~/.kube/config, or the pod's ServiceAccount)")
	flags.Var(&flagValue{}, "context", "`name` of the kubeconfig context")
	flags.Var(&repeatedFlag{}, "rule", "one more `rule`, such as 'phase: Failed, olderThan: 1d'")
}

// clusterFlag reads --kubeconfig or --context. If one is empty or replaced, the
// run would go to another cluster.
func clusterFlag(flags *pflag.FlagSet, name string) (string, error) {
	flag := flagOf(flags, name)
	value := strings.TrimSpace(flag.text)
	if flag.given && value == "" {
		return "", emptyError("--" + name)
	}
	for _, dropped := range flag.dropped {
		if dropped != "" && dropped != value {
			return "", repeatError("--"+name, dropped, value)
		}
	}
	return flag.text, nil
}

func emptyError(origin string) error {
	return fmt.Errorf("%s is empty; give it a value, or leave it out", origin)
}

func repeatError(flag, dropped, used string) error {
	return fmt.Errorf("%s is given twice, and %s would replace %s; give it only once", flag, text.Quote(used), text.Quote(dropped))
}
