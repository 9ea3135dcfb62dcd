package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

const helpWidth = 80

// fitHelp wraps the help of every command. Call it once they are all added.
func fitHelp(root *cobra.Command) {
	root.SetUsageTemplate(strings.NewReplacer(
		".FlagUsages ", fmt.Sprintf(".FlagUsagesWrapped %d ", helpWidth),
		" for more information about a command.", " for more about a command.",
	).Replace(root.UsageTemplate()))
	root.InitDefaultCompletionCmd()
	foldTexts(root)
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
