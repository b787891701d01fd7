package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/base/output"
)

// writeUsage writes the part of help that follows a command's description. It
// differs from cobra's own in wrapping the flags to the terminal.
func (a *app) writeUsage(cmd *cobra.Command) error {
	var text strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&text, "%s:\n%s\n\n", title, strings.TrimRight(body, "\n"))
		}
	}
	commands := output.NewTable()
	commands.Indent = "  "
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			commands.Add(output.Text(sub.Name()), output.Text(sub.Short))
		}
	}
	usage := cmd.UseLine()
	if commands.Len() > 0 {
		usage = cmd.CommandPath() + " COMMAND [flags]"
	}
	columns := cmp.Or(a.stdout.columns, 100)
	section("Usage", "  "+usage)
	section("Examples", cmd.Example)
	section("Commands", commands.String())
	section("Flags", cmd.LocalFlags().FlagUsagesWrapped(columns))
	section("Global flags", cmd.InheritedFlags().FlagUsagesWrapped(columns))
	_, err := fmt.Fprint(cmd.OutOrStderr(), strings.TrimSuffix(text.String(), "\n"))
	return err
}
