package cli

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/suggest"
)

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "o", Usage: "write to `FILE` instead of standard output; .gz and .zst compress"}
}

func seedFlag() cli.Flag {
	return &cli.GenericFlag{Name: "seed", Value: new(decimal(1)), Usage: "seed the random numbers with `N`"}
}

// decimal is the value of a flag that Context.Int reads. A cli.IntFlag takes 010 for octal, whatever its Base.
type decimal int

func (d *decimal) String() string { return strconv.Itoa(int(*d)) }

func (d *decimal) Set(text string) error {
	n, err := strconv.Atoi(text)
	*d = decimal(n)
	return errors.Unwrap(err) // the parser names the flag and the text
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, DisableDefaultText: true, Usage: usage}
}

// countFlag takes a whole number, and is 0 unless it is set.
func countFlag(name, byDefault, usage string) cli.Flag {
	return &cli.GenericFlag{Name: name, Value: new(decimal), DefaultText: byDefault, Usage: usage}
}

// checkCounts refuses any of the flags that is set to less than 1.
func checkCounts(c *cli.Context, flags ...string) error {
	for _, flag := range flags {
		if c.IsSet(flag) && c.Int(flag) < 1 {
			return usagef("-%s must be at least 1, not %d", flag, c.Int(flag))
		}
	}
	return nil
}

func decimalFlag() cli.Flag {
	return &cli.StringFlag{Name: "decimal", Usage: "read numbers with the decimal `MARK` point or comma"}
}

// decimalMark returns that of -decimal, or 0 without one.
func decimalMark(c *cli.Context) (rune, error) {
	mark := map[string]rune{"point": '.', "comma": ','}[c.String("decimal")]
	if c.IsSet("decimal") && mark == 0 {
		return 0, usagef("-decimal takes point or comma, not %q", c.String("decimal"))
	}
	return mark, nil
}

func setFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "set", Usage: "set a parameter: `PARAM=VALUE`; may be repeated"}
}

func weightFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "weight", Usage: "weigh a term of the objective: `TERM=W`; may be repeated"}
}

func freshFlag() cli.Flag {
	return switchFlag("fresh", "ignore current hosts and pins")
}

// pairs returns the NAME=VALUE pairs of a repeated flag. The last value of a name counts.
func pairs(c *cli.Context, flag string) (map[string]string, error) {
	list, err := pairList(c, flag, func(name, value string) [2]string { return [2]string{name, value} })
	values := map[string]string{}
	for _, pair := range list {
		values[pair[0]] = pair[1]
	}
	return values, err
}

// pairList returns what join makes of each NAME=VALUE of a repeated flag, in order.
func pairList[T any](c *cli.Context, flag string, join func(name, value string) T) (list []T, err error) {
	for _, pair := range c.StringSlice(flag) {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, usagef("-%s takes NAME=VALUE, not %q", flag, pair)
		}
		list = append(list, join(name, value))
	}
	return list, nil
}

// weights returns those of -weight.
func weights(c *cli.Context) (map[instance.Term]float64, error) {
	texts, err := pairs(c, "weight")
	if err != nil {
		return nil, err
	}
	weights := map[instance.Term]float64{}
	for name, text := range texts {
		term, err := instance.ParseTerm(name)
		if err != nil {
			return nil, usagef("-weight: %w", err)
		}
		weight, err := strconv.ParseFloat(text, 64)
		if err != nil || !(weight >= 0) || math.IsInf(weight, 0) {
			return nil, usagef("-weight: the weight of %s must be a number of at least 0, not %q", name, text)
		}
		weights[term] = weight
	}
	return weights, nil
}

// duration returns that of a flag, or 0 if it is not set.
func duration(c *cli.Context, flag string) (time.Duration, error) {
	if !c.IsSet(flag) {
		return 0, nil
	}
	text := c.String(flag)
	if limit, err := time.ParseDuration(text); err == nil && limit > 0 {
		return limit, nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && number > 0 {
		return 0, usagef("-%s %s needs a unit, as in %[2]ss", flag, text)
	}
	return 0, usagef("-%s takes a duration above 0, such as 500ms, 10s or 2m, not %q", flag, text)
}

// arguments checks that a command has its first argument, called what, and at most so many.
func arguments(c *cli.Context, what string, most int) error {
	if c.NArg() == 0 && what != "" {
		return usagef("%s needs %s", c.Command.Name, what)
	}
	if c.NArg() > most {
		return usagef("unexpected argument %q", c.Args().Get(most))
	}
	return nil
}

// flagError makes a usage error of one from the flag parser.
func flagError(c *cli.Context, err error, _ bool) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return usageError{err}
	}
	known := lists.Map(c.Command.Flags, func(flag cli.Flag) string { return "-" + flag.Names()[0] })
	return usagef("unknown flag -%s%s", name, suggest.Hint("-"+name, known))
}

// flagsFirst moves the flags before the other arguments, since the parser stops at the first of those.
func flagsFirst(known []cli.Flag, args []string) []string {
	var flags, others []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(flags, []string{"--"}, others, args[i+1:])
		case arg == standardStream || !strings.HasPrefix(arg, "-"):
			others = append(others, arg)
		case arg == "-h" || arg == "-help" || arg == "--help":
			return []string{arg} // the parser would take a file name for a help topic
		case !takesValue(known, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case i+1 == len(args):
			return append(flags, arg) // for the parser to miss the value
		default:
			flags = append(flags, arg, args[i+1])
			i++
		}
	}
	return slices.Concat(flags, []string{"--"}, others)
}

func takesValue(known []cli.Flag, name string) bool {
	return slices.ContainsFunc(known, func(flag cli.Flag) bool {
		return slices.Contains(flag.Names(), name) && flag.(cli.DocGenerationFlag).TakesValue()
	})
}
