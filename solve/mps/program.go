package mps

import (
	"bufio"
	"fmt"
	"io"

	"github.com/vmpack/vmpack/instance"
)

// Program is a mixed-integer program whose columns all lie between 0 and 1.
type Program struct {
	instance *instance.Instance
	rows     []*row
	columns  [kinds][]*column
}

// sense is the letter by which MPS relates a row to its right-hand side.
type sense byte

const (
	equal  sense = 'E'
	atMost sense = 'L'
)

type row struct {
	name  string
	sense sense
	side  float64
}

type kind int

const (
	binary kind = iota
	share       // any value from 0 to 1
	kinds
)

type column struct {
	name    string
	price   float64
	entries []entry
}

type entry struct {
	row   *row
	value float64
}

func (p *Program) row(s sense, side float64, name string, numbers ...any) *row {
	r := &row{name: fmt.Sprintf(name, numbers...), sense: s, side: side}
	p.rows = append(p.rows, r)
	return r
}

func (p *Program) column(k kind, price float64, name string, numbers ...any) *column {
	c := &column{name: fmt.Sprintf(name, numbers...), price: price}
	p.columns[k] = append(p.columns[k], c)
	return c
}

// precede adds the row second ≤ first.
func (p *Program) precede(first, second *column, name string, numbers ...any) *row {
	r := p.row(atMost, 0, name, numbers...)
	second.add(r, 1)
	first.add(r, -1)
	return r
}

// add enters the column in a row. A nil column stands for the constant 0.
func (c *column) add(r *row, value float64) {
	if c != nil && value != 0 {
		c.entries = append(c.entries, entry{r, value})
	}
}

// Write writes the program in free MPS, after comments that give the id behind each number.
func (p *Program) Write(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	p.writeLegend(out)
	fmt.Fprint(out, "NAME vmpack FREE\nROWS\n N total\n")
	for _, r := range p.rows {
		fmt.Fprintf(out, " %c %s\n", r.sense, r.name)
	}
	fmt.Fprint(out, "COLUMNS\n begin 'MARKER' 'INTORG'\n")
	writeColumns(out, p.columns[binary])
	fmt.Fprint(out, " end 'MARKER' 'INTEND'\n")
	writeColumns(out, p.columns[share])
	fmt.Fprint(out, "RHS\n")
	for _, r := range p.rows {
		if r.side != 0 {
			fmt.Fprintf(out, " rhs %s %g\n", r.name, r.side)
		}
	}
	fmt.Fprint(out, "BOUNDS\n")
	for _, columns := range p.columns {
		for _, c := range columns {
			fmt.Fprintf(out, " UP bound %s 1\n", c.name)
		}
	}
	fmt.Fprint(out, "ENDATA\n")
	return out.Flush()
}

// writeLegend quotes names in ASCII and cuts them short, since solvers limit the length of a line.
func (p *Program) writeLegend(out io.Writer) {
	const quoted = "%+.64q\n"
	fmt.Fprintf(out, "* instance "+quoted, p.instance.Name)
	fmt.Fprint(out, "* xV_H is 1 if VM number V runs on host number H; yH is 1 if that host is active.\n")
	for v, vm := range p.instance.VMs {
		fmt.Fprintf(out, "* vm %d "+quoted, v+1, vm.ID)
	}
	for h, host := range p.instance.Hosts {
		fmt.Fprintf(out, "* host %d "+quoted, h+1, host.ID)
	}
	for r, resource := range p.instance.Resources {
		fmt.Fprintf(out, "* resource %d "+quoted, r+1, resource.Name)
	}
}

func writeColumns(out io.Writer, columns []*column) {
	for _, c := range columns {
		fmt.Fprintf(out, " %s total %g\n", c.name, c.price)
		for _, e := range c.entries {
			fmt.Fprintf(out, " %s %s %g\n", c.name, e.row.name, e.value)
		}
	}
}
