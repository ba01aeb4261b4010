package instance

import (
	"errors"
	"fmt"
	"math"
)

// Curve gives a host's draw as a function of its CPU utilization. It never falls.
type Curve struct {
	Name string
	// Points are watts at evenly spaced utilizations from 0 to 1; there are at least two.
	Points []float64
	// Exponent bends a curve of two points; it is 1 for straight pieces.
	Exponent float64
}

// Watts returns the draw at utilization u, which counts as 1 where it is higher.
func (c *Curve) Watts(u float64) float64 {
	last := len(c.Points) - 1
	if u >= 1 {
		return c.Points[last]
	}
	if c.Exponent != 1 {
		u = math.Pow(u, c.Exponent)
	}
	position := u * float64(last)
	piece := min(int(position), last-1)
	return c.Points[piece] + (c.Points[piece+1]-c.Points[piece])*(position-float64(piece))
}

func (c *Curve) check() error {
	switch {
	case len(c.Points) < 2:
		return errors.New("a curve needs the watts at two or more points, from idle to full load")
	case len(c.Points) > 2 && c.Exponent != 1:
		return errors.New("only a curve of two points can have an exponent")
	}
	for i, watts := range c.Points {
		if err := checkNumber(watts); err != nil {
			return err
		}
		if i > 0 && watts < c.Points[i-1] {
			return fmt.Errorf("the curve falls from %g to %g watts; list them from idle to full load", c.Points[i-1], watts)
		}
	}
	return at("exponent", checkNumber(c.Exponent))
}
