package cli

import (
	"errors"
	"io"
	"slices"

	"podsweep/internal/config"
	"podsweep/internal/manifest"
	"podsweep/internal/report"
	"podsweep/rules"
)

// checkManifests checks each podsweep CronJob in a file.
func (s *session) checkManifests(path string) ([]report.CronJob, error) {
	namespace := ""
	switch named := s.settings.Scope.Namespaces; len(named) {
	case 0:
	case 1:
		namespace = named[0]
	default:
		return nil, errors.New("with --manifests, --namespace says where they are applied; name only one")
	}
	name, input, err := s.openInput(path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	manifests, err := manifest.Read(name, input, namespace)
	if err != nil {
		return nil, err
	}
	opts := manifest.Options{LoadSettings: loadCronJobSettings, Log: s.log}
	if s.rules != nil {
		opts.LoadGivenRules = func(its config.Settings) (*rules.Set, error) {
			return rules.LoadWithInline(s.ruleFiles, slices.Concat(s.settings.Presets, its.Presets), slices.Concat(s.settings.InlineRules, its.InlineRules))
		}
	}
	return manifests.Check(opts)
}

// loadCronJobSettings parses a container's arguments with the real commands.
func loadCronJobSettings(args []string, variables map[string]string) (config.Settings, error) {
	command, args, err := newRoot("podsweep", "", Streams{Out: io.Discard, Err: io.Discard}).Find(args)
	if err != nil || !slices.Contains([]string{"run", "plan"}, command.Name()) {
		return config.Settings{}, errors.New("its arguments start neither run nor plan, so it does not sweep; set args: [run]")
	}
	if err := command.ParseFlags(args); err != nil {
		return config.Settings{}, err
	}
	flags, isRun := command.Flags(), command.Name() == "run"
	settings, err := config.LoadFrom(variables, flags, isRun)
	err = errors.Join(err, command.ValidateArgs(flags.Args()), checkOutput(command, settings))
	if flags.Changed("confirm") {
		err = errors.Join(err, errors.New("--confirm needs a terminal, and a CronJob has none; leave the flag out"))
	}
	settings.DryRun = settings.DryRun || !isRun
	return settings, err
}
