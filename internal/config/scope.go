package config

import (
	"errors"

	"github.com/spf13/pflag"
)

// A Scope says which namespaces are swept.
type Scope struct {
	Namespaces []string
	All        bool
	Selector   string
	// Exclude holds the globs that All and Selector skip.
	Exclude []string
}

// Many reports whether the cluster decides which namespaces are swept.
func (s Scope) Many() bool { return s.All || s.Selector != "" }

// IsSet reports whether the scope selects namespaces in any of the three ways.
func (s Scope) IsSet() bool { return s.Many() || len(s.Namespaces) > 0 }

// WithDefault returns the scope, or that of one namespace if it is not set.
func (s Scope) WithDefault(namespace string) Scope {
	if !s.IsSet() {
		s.Namespaces = []string{namespace}
	}
	return s
}

// resolveConflict lets -n win over a variable that asks for many namespaces.
func (s Scope) resolveConflict(flags *pflag.FlagSet) (Scope, error) {
	if !s.Many() || len(s.Namespaces) == 0 && !flags.Changed("namespace") {
		return s, nil
	}
	manyByFlag := flags.Changed("all-namespaces") && s.All || flags.Changed("namespace-selector") && s.Selector != ""
	if flags.Changed("namespace") && !manyByFlag {
		s.All, s.Selector = false, ""
		return s, nil
	}
	return s, errors.New("PODSWEEP_NAMESPACE cannot be combined with PODSWEEP_ALL_NAMESPACES or PODSWEEP_NAMESPACE_SELECTOR; choose the namespaces in only one way, and check both the variables and the flags")
}
