package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podsweep/internal/report"
	"podsweep/internal/text"
	"podsweep/rules"
)

func ownersCommand(streams Streams) *cobra.Command {
	return withoutSettings(&cobra.Command{
		Use:   "owners [KIND]",
		Short: "List the kinds of owner that podsweep knows, or print one's entry",
		Example: `  # List them
  podsweep owners

  # See when a Workflow has finished, and which pods it needs
  podsweep owners Workflow.argoproj.io`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return kindsOf(rules.BuiltInOwners("")), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "" {
				return listOwners(streams)
			}
			entry, err := findOwner(args[0])
			if err == nil {
				_, err = streams.Out.Write(entry.File)
			}
			return err
		},
	})
}

func listOwners(streams Streams) error {
	rows := [][]string{{"KIND", "NEEDS PODS", "SUMMARY"}}
	for _, entry := range rules.BuiltInOwners("") {
		needs := entry.NeedsPods
		if entry.EndsWithPod {
			needs += ", endsWithPod"
		}
		rows = append(rows, []string{entry.Kind, needs, firstComment(entry.File)})
	}
	// Kinds are long, and a narrow screen has no room for a summary beside them.
	if width := streams.OutScreen.Width; width > 0 && width < 110 {
		for i := range rows {
			rows[i] = rows[i][:2]
		}
	}
	return report.WriteColumns(streams.Out, streams.OutScreen, slices.Values(rows))
}

func findOwner(kind string) (rules.OwnerEntry, error) {
	switch found := rules.BuiltInOwners(kind); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return rules.OwnerEntry{}, fmt.Errorf("several groups have the kind %s; write one of: %s", text.Quote(kind), strings.Join(kindsOf(found), ", "))
	}
	names := kindsOf(rules.BuiltInOwners(""))
	for _, name := range names {
		bare, _, _ := strings.Cut(name, ".")
		names = append(names, bare)
	}
	fix := `"podsweep owners" lists them, and you can describe your own kinds under owners in a rules file`
	if guess := text.Closest(kind, names); guess != "" {
		fix = fmt.Sprintf("did you mean %q?", guess)
	}
	return rules.OwnerEntry{}, fmt.Errorf("there is no built-in entry for %s; %s", text.Quote(kind), fix)
}

func kindsOf(entries []rules.OwnerEntry) (kinds []string) {
	for _, entry := range entries {
		kinds = append(kinds, entry.Kind)
	}
	return kinds
}
