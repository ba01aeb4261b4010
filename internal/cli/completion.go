package cli

import (
	"fmt"
	"io"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/instance/generate"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/suggest"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func (p *Program) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "write a script that completes commands in bash, zsh or fish", ArgsUsage: "SHELL",
		Description: `Examples:
  source <(vmpack completion bash)
  source <(vmpack completion zsh)
  vmpack completion fish | source`,
		Action: p.completion,
	}
}

// The script falls back on file names. urfave/cli's own needs the flags to come first, and knows no values.
const bashCompletion = `_vmpack() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} choices=
  if [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
{{- range .Commands}}
      {{.Name}}) choices='{{range .VisibleFlags}} -{{index .Names 0}}{{end}}' ;;
{{- end}}
    esac
  else
    case $COMP_CWORD:$previous in
      1:* | 2:help) choices='{{range .Commands}} {{.Name}}{{end}}' ;;
{{- range $pattern, $names := .Values}}
      {{$pattern}}) choices='{{$names}}' ;;
{{- end}}
    esac
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _vmpack vmpack
`

func (p *Program) completion(c *cli.Context) error {
	if err := arguments(c, "a shell: bash, zsh or fish", 1); err != nil {
		return err
	}
	switch shell := c.Args().First(); shell {
	case "fish":
		script, err := c.App.ToFishCompletion()
		if err == nil {
			_, err = io.WriteString(p.stdout, script)
		}
		return err
	case "zsh":
		fmt.Fprintln(p.stdout, "autoload -U +X compinit bashcompinit && compinit && bashcompinit")
	case "bash":
	default:
		return usageError{suggest.Unknown("shell", shell, []string{"bash", "zsh", "fish"})}
	}
	return template.Must(template.New("").Parse(bashCompletion)).Execute(p.stdout, map[string]any{
		"Commands": c.App.Commands,
		"Values": map[string]string{
			"*:-alg | *:-algs | 2:algs": words(algorithms.All(), func(a solve.Algorithm) string {
				return a.Name
			}),
			"*:-policy | *:-policies | 2:policies": words(policies.All(), func(p simulate.Policy) string { return p.Name }),
			"*:-gen | 2:gen": words(generate.Families(), func(f generate.Family) string {
				return f.Name
			}),
			"2:import": words(p.importers(), func(i importer) string { return i.name }),
			"*:-model": simulate.DefaultModel + " " + simulate.CloudSimModel,
		},
	})
}

func words[T any](items []T, name func(T) string) string {
	return strings.Join(lists.Map(items, name), " ")
}
