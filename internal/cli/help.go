package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const helpWidth = 80

// fitHelp sets the help of every command, and wraps it. Call it once they are all added.
func fitHelp(root *cobra.Command) {
	root.SetUsageFunc(settingsHelp{}.writeUsage)
	root.InitDefaultCompletionCmd()
	foldTexts(root)
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// writeUsage writes the part of the help that follows the description.
func (help settingsHelp) writeUsage(command *cobra.Command) error {
	sections := []string{"Usage:\n  " + command.UseLine()}
	if command.HasSubCommands() {
		sections[0] = "Usage:\n  " + command.CommandPath() + " COMMAND"
	}
	if command.HasExample() {
		sections = append(sections, "Examples:\n"+command.Example)
	}
	sections = slices.Concat(sections, commandSections(command), help.flagSections(command))
	if command.HasSubCommands() {
		sections = append(sections, fmt.Sprintf("Use %q for more about a command.", command.CommandPath()+" COMMAND --help"))
	}
	_, err := fmt.Fprintln(command.OutOrStderr(), strings.Join(sections, "\n\n"))
	return err
}

func commandSections(parent *cobra.Command) (sections []string) {
	for _, group := range slices.Concat(parent.Groups(), []*cobra.Group{{Title: "Commands"}}) {
		lines := []string{group.Title + ":"}
		for _, command := range parent.Commands() {
			if command.GroupID == group.ID && command.IsAvailableCommand() {
				lines = append(lines, fmt.Sprintf("  %-11s %s", command.Name(), command.Short))
			}
		}
		if len(lines) > 1 {
			sections = append(sections, strings.Join(lines, "\n"))
		}
	}
	return sections
}

func foldTexts(command *cobra.Command) {
	command.Long, command.Example = fold(command.Long), fold(command.Example)
	for _, child := range command.Commands() {
		foldTexts(child)
	}
}

// fold breaks long lines at spaces. An indented line is for a shell, and still
// works when it is pasted.
func fold(help string) string {
	var lines []string
	for line := range strings.SplitSeq(strings.ReplaceAll(help, "\t", "  "), "\n") {
		end, start := "", ""
		if strings.HasPrefix(line, "  #") {
			start = "  # "
		} else if strings.HasPrefix(line, "  ") {
			end, start = ` \`, "    "
		}
		for len(line) > helpWidth {
			space := strings.LastIndex(line[:helpWidth-len(end)+1], " ")
			if space <= len(start) {
				break
			}
			lines, line = append(lines, line[:space]+end), start+line[space+1:]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
