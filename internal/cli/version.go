package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func versionCommand(streams Streams) *cobra.Command {
	return withoutSettings(&cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(streams.Out, "podsweep", command.Root().Version)
			return err
		},
	})
}
