package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"podsweep/internal/report"
	"podsweep/rules"
)

func presetsCommand(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use:   "presets [NAME]",
		Short: "List the presets, or print one as a rules file",
		Example: `  # List them
  podsweep presets

  # Start your own rules from one
  podsweep presets awx > rules.yaml`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: rules.PresetNames(),
		RunE: func(command *cobra.Command, args []string) error {
			var err error
			command.Flags().Visit(func(flag *pflag.Flag) { err = fmt.Errorf("presets does not take --%s; leave it out", flag.Name) })
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return listPresets(streams)
			}
			file, err := rules.Preset(args[0])
			if err == nil {
				_, err = streams.Out.Write(file)
			}
			return err
		},
	}
	// The settings' flags, which it inherits, would only mislead.
	command.SetUsageTemplate("Usage:\n  {{.CommandPath}} [NAME]\n\nExamples:\n{{.Example}}\n")
	return command
}

func listPresets(streams Streams) error {
	rows := [][]string{{"NAME", "PODS"}}
	for _, name := range rules.PresetNames() {
		file, err := rules.Preset(name)
		if err != nil {
			return err
		}
		summary, _, _ := strings.Cut(string(file), "\n")
		rows = append(rows, []string{name, strings.TrimPrefix(summary, "# ")})
	}
	return report.WriteColumns(streams.Out, streams.OutScreen, slices.Values(rows))
}
