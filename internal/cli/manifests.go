package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podsweep/internal/config"
	"podsweep/internal/duration"
	"podsweep/internal/manifest"
	"podsweep/internal/rbac"
	"podsweep/internal/report"
	"podsweep/internal/text"
	"podsweep/rules"
	"podsweep/sweep"
)

// closingTime is what the report and the push may take after the sweep.
const closingTime = 20 * time.Second

// checkManifests checks each podsweep CronJob in a file.
func (s *session) checkManifests(path string) (checked []report.CronJob, err error) {
	namespace := metav1.NamespaceDefault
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
	manifests, err := manifest.Read(input, namespace)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	sweepers := manifests.Sweepers()
	if len(sweepers) == 0 {
		return nil, fmt.Errorf("%s: there is no podsweep CronJob; give the output of kustomize build or helm template, and check that the command worked", name)
	}
	var errs []error
	for _, sweeper := range sweepers {
		check := cronJobCheck{Sweeper: sweeper, own: s, log: s.log.With("cronJob", sweeper.CronJob.String())}
		result, err := check.run()
		if err == nil {
			result.NamespaceAssumed = sweeper.NamespaceAssumed && len(s.settings.Scope.Namespaces) == 0
			checked = append(checked, result)
		}
		for _, line := range text.Lines(err) {
			errs = append(errs, fmt.Errorf("%s: CronJob %s: %s", name, sweeper.CronJob, line))
		}
	}
	return checked, errors.Join(errs...)
}

// A cronJobCheck loads a CronJob's settings and rules as its run would.
type cronJobCheck struct {
	manifest.Sweeper
	// own is the check's session. Its rules, if any, stand in for files that the manifests do not hold.
	own *session
	log *slog.Logger
}

func (c cronJobCheck) run() (report.CronJob, error) {
	settings, err := c.loadSettings()
	if err != nil {
		return report.CronJob{}, err
	}
	set, err := c.loadRules(settings)
	if err = errors.Join(err, c.checkArchive(settings.ArchiveDir)); err != nil {
		return report.CronJob{}, err
	}
	for _, warning := range slices.Concat(settings.Warnings, set.Warnings()) {
		c.log.Warn(warning)
	}
	if deadline, needed := c.Deadline(), settings.Jitter+settings.Timeout+closingTime; deadline > 0 && deadline < needed {
		c.log.Warn("Kubernetes may end a run before its report; raise activeDeadlineSeconds, or lower PODSWEEP_JITTER or PODSWEEP_TIMEOUT",
			"deadline", duration.Format(deadline), "longestRun", duration.Format(needed))
	}
	return c.comparePermissions(settings, set), nil
}

func (c cronJobCheck) loadSettings() (config.Settings, error) {
	variables, unknown := c.Environment()
	for _, source := range unknown {
		c.log.Warn("some settings are not in the manifests, and are taken to be unset", "unknown", source)
	}
	args, err := c.Args(variables)
	if err != nil {
		return config.Settings{}, err
	}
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
	if !c.HasToken() && settings.Kubeconfig == "" && variables["KUBECONFIG"] == "" {
		err = errors.Join(err, errors.New("its pod gets no token, so it cannot reach the cluster; set automountServiceAccountToken: true in the pod"))
	}
	settings.DryRun = settings.DryRun || !isRun
	settings.Scope = settings.Scope.WithDefault(cmp.Or(variables["POD_NAMESPACE"], c.CronJob.Namespace))
	return settings, err
}

func (c cronJobCheck) loadRules(settings config.Settings) (*rules.Set, error) {
	sources, err := c.RulesAt(cmp.Or(settings.Rules, config.DefaultRules))
	switch _, elsewhere := errors.AsType[manifest.ElsewhereError](err); {
	case errors.Is(err, fs.ErrNotExist) && settings.Rules == "" && len(settings.Presets)+len(settings.InlineRules) > 0:
	case elsewhere && c.own.rules != nil:
		given := c.own.settings
		return rules.LoadWithInline(c.own.ruleFiles, slices.Concat(given.Presets, settings.Presets), slices.Concat(given.InlineRules, settings.InlineRules))
	case elsewhere:
		return nil, fmt.Errorf("%w; add them to the manifests, or give the same rules with -f", err)
	case err != nil:
		return nil, err
	}
	return rules.LoadWithInline(sources, settings.Presets, settings.InlineRules)
}

func (c cronJobCheck) checkArchive(dir string) error {
	if dir == "" {
		return nil
	}
	switch storage, err := c.StorageAt(dir); {
	case err != nil:
		return err
	case storage == manifest.ReadOnly:
		return fmt.Errorf("PODSWEEP_ARCHIVE_DIR: %s is read-only, so no pod could be removed; mount a volume claim there", dir)
	case storage == manifest.Ephemeral:
		c.log.Warn("the archive goes with the Job's pod; mount a volume claim there", "dir", dir)
	}
	return nil
}

func (c cronJobCheck) comparePermissions(settings config.Settings, set *rules.Set) report.CronJob {
	grants := c.Grants()
	request := rbac.Request{Needs: set.Needs(), Settings: settings}
	for _, kind := range request.UncoveredOwners() {
		if resource, named := grants.ResourceOf(kind); named {
			request.Owners = append(request.Owners, resource)
		} else if likely := rbac.LikelyResource(kind); likely != "" {
			request.Owners = append(request.Owners, schema.ParseGroupResource(likely))
		} else {
			c.log.Warn("the rules may look up owners that no role seems to cover; give each an owner entry with resource", "kind", kind)
		}
	}
	result := report.CronJob{Name: c.CronJob, Account: c.Account().Name, DryRun: settings.DryRun, Rules: set.Names(), UnknownRoles: grants.UnknownRoles, AccountElsewhere: !c.HasAccount()}
	needed := request.Permissions()
	result.Missing = slices.DeleteFunc(slices.Clone(needed), grants.Allow)
	result.Unbound = slices.ContainsFunc(result.Missing, func(p sweep.Permission) bool {
		return p.Verb == "list" && p.Resource == "pods" && !grants.Reach(p.Namespace)
	})
	request.Settings.DryRun = false
	for _, p := range request.Permissions() {
		if !slices.Contains(needed, p) {
			result.EnforcingAdds = append(result.EnforcingAdds, report.Addition{Permission: p, Granted: grants.Allow(p)})
		}
	}
	return result
}
