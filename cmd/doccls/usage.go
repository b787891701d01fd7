package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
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
	usage := cmd.UseLine()
	if cmd.HasSubCommands() {
		usage = cmd.CommandPath() + " COMMAND [flags]"
	}
	columns := cmp.Or(a.stdout.columns, 100)
	section("Usage", "  "+usage)
	section("Examples", cmd.Example)
	for _, group := range cmd.Groups() {
		section(group.Title, listCommands(cmd, group.ID))
	}
	section("Commands", listCommands(cmd, ""))
	section("Flags", cmd.LocalFlags().FlagUsagesWrapped(columns))
	section("Global flags", cmd.InheritedFlags().FlagUsagesWrapped(columns))
	_, err := fmt.Fprint(cmd.OutOrStderr(), strings.TrimSuffix(text.String(), "\n"))
	return err
}

// listCommands has a line for each subcommand in a group. All groups align alike.
func listCommands(cmd *cobra.Command, group string) string {
	var list strings.Builder
	for _, sub := range cmd.Commands() {
		if sub.GroupID == group && !sub.Hidden {
			fmt.Fprintf(&list, "  %-*s %s\n", sub.NamePadding(), sub.Name(), sub.Short)
		}
	}
	return list.String()
}
