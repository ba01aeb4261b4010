package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/internal/suggest"
)

const overview = `Examples:
  vmpack solve instances/small.json                 place the VMs and print the result
  vmpack solve -time 30s -o result.json fleet.json  search for 30 seconds at most
  vmpack check fleet.json result.json               verify and score a result
  vmpack gen traces | vmpack simulate -             replay a day of load
  vmpack algs bat                                   describe an algorithm

Data goes to standard output or -o; summaries, progress and errors go to standard error.
The file name - is standard input. Input may be compressed with gzip or zstd.

Exit status: 0 done; 1 bad input, I/O failure or a failed check; 2 wrong usage;
3 a result was written, but some VMs are unplaced or tasks unfinished.`

const appHelp = `{{.Name}}: {{.Usage}}

Usage:
  vmpack COMMAND [FLAGS] [ARGUMENTS]
  vmpack -version

Commands:{{range .VisibleCommands}}
  {{.Name}}{{"\t"}}{{.Usage}}{{end}}

{{.Description}}
`

const commandHelp = `{{.HelpName}}: {{.Usage}}

Usage:
  {{.HelpName}} {{.ArgsUsage}}
{{with .VisibleFlags}}
Flags:{{range .}}
  {{.}}{{end}}
{{end}}{{with .Description}}
{{.}}
{{end}}`

// The help shows flags as the docs do: with one dash, and a repeatable one not as "-set X [ -set X ]".
func init() {
	cli.HelpFlag = &cli.BoolFlag{Name: "help", Aliases: []string{"h"}, Hidden: true}
	describe := cli.FlagStringer
	cli.FlagStringer = func(flag cli.Flag) string {
		name, usage, _ := strings.Cut(describe(flag), "\t")
		name, _, _ = strings.Cut(name, " [ ")
		return "-" + strings.TrimLeft(name, "-") + "\t" + usage
	}
}

func helpCommand() *cli.Command {
	return &cli.Command{
		Name: "help", Usage: "describe a command, with examples", ArgsUsage: "[COMMAND]",
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				return cli.ShowAppHelp(c)
			}
			if c.App.Command(c.Args().First()) == nil {
				return noCommand(c)
			}
			root := c.Lineage()[1]
			return cli.ShowCommandHelp(root, c.Args().First())
		},
	}
}

// noCommand handles a command line whose first argument is missing or names no command.
func noCommand(c *cli.Context) error {
	if !c.Args().Present() {
		cli.HelpPrinter(c.App.ErrWriter, appHelp, c.App)
		return statusError(exitUsage)
	}
	_, err := suggest.Find("command", c.Args().First(), c.App.Commands, func(command *cli.Command) string {
		return command.Name
	})
	return usageError{err}
}

func describeParameters(parameters []param.Spec) string {
	var text strings.Builder
	for _, p := range parameters {
		fmt.Fprintf(&text, "  %s\t%s\n  \t%s (default: %v)\n", p.Name, p.Usage, p.Range(), p.DefaultValue())
	}
	return text.String()
}
