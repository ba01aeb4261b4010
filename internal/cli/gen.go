package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/generate"
)

func (p *Program) genCommand() *cli.Command {
	return &cli.Command{
		Name: "gen", Usage: "generate a synthetic instance", ArgsUsage: "[FLAGS] FAMILY",
		Description: describeFamilies() + `Examples:
  vmpack gen cloud | vmpack solve -
  vmpack gen gao -vms 500 -seed 7 -set correlation=-0.75
  vmpack gen cloud -vms 1000000 -set sizes=measured -o million.json.zst`,
		Flags: []cli.Flag{
			countFlag("vms", "the family's", "make `N` VMs"),
			seedFlag(), setFlag(), outputFlag(),
		},
		Action: p.gen,
	}
}

func describeFamilies() string {
	var text strings.Builder
	for _, family := range generate.Families() {
		fmt.Fprintf(&text, "Family %s (%d VMs): %s\n%s\n",
			family.Name, family.DefaultVMs, family.Summary, describeParameters(family.Params))
	}
	return text.String()
}

func (p *Program) gen(c *cli.Context) error {
	if err := arguments(c, "a family, such as cloud", 1); err != nil {
		return err
	}
	spec, err := generatedSpec(c)
	if err != nil {
		return usageError{err}
	}
	write, err := p.output(c)
	if err != nil {
		return err
	}
	return write(spec.WriteJSON)
}

func generatedSpec(c *cli.Context) (*instance.Spec, error) {
	family, err := generate.Lookup(c.Args().First())
	if err != nil {
		return nil, err
	}
	settings, err := pairs(c, "set")
	if err != nil {
		return nil, err
	}
	vms := family.DefaultVMs
	if c.IsSet("vms") {
		vms = c.Int("vms")
	}
	return family.Spec(vms, c.Int("seed"), settings)
}
