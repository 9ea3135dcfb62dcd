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
	return withoutSettings(&cobra.Command{
		Use:   "presets [NAME]",
		Short: "List the presets, or print one as a rules file",
		Example: `  # List them
  podsweep presets

  # Start your own rules from one
  podsweep presets awx > rules.yaml`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: rules.PresetNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listPresets(streams)
			}
			file, err := rules.Preset(args[0])
			if err == nil {
				_, err = streams.Out.Write(file)
			}
			return err
		},
	})
}

// withoutSettings makes a command refuse the flags that it inherits.
func withoutSettings(command *cobra.Command) *cobra.Command {
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		command.Flags().Visit(func(flag *pflag.Flag) {
			err = fmt.Errorf("%s does not take --%s; leave it out", command.Name(), flag.Name)
		})
		return err
	}
	command.DisableFlagsInUseLine = true
	return command
}

func firstComment(file []byte) string {
	line, _, _ := strings.Cut(string(file), "\n")
	return strings.TrimPrefix(line, "# ")
}

func listPresets(streams Streams) error {
	rows := [][]string{{"NAME", "SUMMARY"}}
	for _, name := range rules.PresetNames() {
		file, err := rules.Preset(name)
		if err != nil {
			return err
		}
		rows = append(rows, []string{name, firstComment(file)})
	}
	return report.WriteColumns(streams.Out, streams.OutScreen, slices.Values(rows))
}
