package config

import (
	"errors"
	"slices"

	"github.com/kelseyhightower/envconfig"
	"github.com/spf13/pflag"
)

// LoadOnly reads the settings of these flags, for a command that only reads the
// archive. That must work among a CronJob's variables, even if they are wrong.
func LoadOnly(flags *pflag.FlagSet, names ...string) (Settings, error) {
	var v variables
	var settings Settings
	env, all := processEnvironment(), table(&v, &settings)
	for _, err := range env.unknownVariables(all) {
		settings.Warnings = append(settings.Warnings, err.Error())
	}
	errs := []error{envconfig.Process("podsweep", &v)}
	for _, s := range all {
		if slices.Contains(names, s.flagName()) {
			errs = append(errs, s.load(flagOf(flags, s.flagName()), env))
		}
	}
	return settings, errors.Join(errs...)
}
