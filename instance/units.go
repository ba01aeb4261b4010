package instance

import (
	"iter"
	"math"
)

const (
	// tolerance lets decimal fractions fit as they do on paper, and is far below a billionth.
	tolerance = 1 + 2e-11

	// No host's load is much above fullScale, and no demand above maxDemand, so that a load
	// plus sixty demands fits an int64.
	fullScale   = 1 << 56
	maxCapacity = fullScale + 1<<36 // the margin covers the rounding of ten million demands
	maxDemand   = 1 << 57

	maxDecimalScale  = 1e15
	maxDecimalDigits = 1 << 50 // below it, a float64's rounding cannot change a whole number
	minUnit          = 0x1p-200
)

// request is what the VMs of one entry each ask of one resource.
type request struct {
	amount  float64
	vms     span
	current int32
}

// supply is what the hosts offer of one resource.
type supply struct {
	hosts   int
	limit   float64 // the most that one host takes in all
	largest float64 // and of one VM
}

// refuses reports whether a request can never be part of a host's load.
func (s supply) refuses(req request) bool {
	return req.current == None && req.amount > s.largest*tolerance
}

// scale turns amounts of one resource into integers.
type scale struct {
	unit  float64
	exact bool // every demand that counts is a multiple of unit
}

// chooseScale prefers the largest unit in which all demands are whole. Where there is none, it
// spreads the highest load that a host can come to hold over the bits that are available.
func chooseScale(requests iter.Seq[request], room supply) scale {
	var all, possible decimals
	var loads []float64
	total, highest := 0.0, room.limit
	for req := range requests {
		all.add(req.amount)
		if room.refuses(req) {
			continue
		}
		possible.add(req.amount)
		sum := req.amount * float64(req.vms.len())
		total += sum
		if req.current != None {
			if loads == nil {
				loads = make([]float64, room.hosts)
			}
			loads[req.current] += sum
			highest = max(highest, loads[req.current])
		}
	}
	highest = min(highest, total)
	for _, demands := range []decimals{all, possible} {
		if unit, ok := demands.divisor(); ok && highest/unit <= fullScale {
			return scale{unit: unit, exact: true}
		}
	}
	_, exponent := math.Frexp(highest) // dividing by a power of two is exact
	return scale{unit: max(math.Ldexp(1, exponent)/fullScale, minUnit)}
}

// demand never rounds down by more than a float64's own error, so what fits in integers fits.
func (s scale) demand(amount float64) int64 {
	if s.exact {
		return int64(math.Round(amount / s.unit))
	}
	return max(1, int64(math.Ceil(amount/s.unit)))
}

// oversized is demand for an amount that no host takes, however large it is.
func (s scale) oversized(amount float64, room supply) int64 {
	return max(int64(min(math.Round(amount/s.unit), maxDemand)), s.capacity(room.largest)+1)
}

func (s scale) capacity(amount float64) int64 {
	return int64(min(amount/s.unit*tolerance, maxCapacity))
}

// decimals finds the greatest common divisor of numbers with few decimal digits.
type decimals struct {
	shift   float64 // the power of ten that makes all of them whole; 0 before the first
	gcd     uint64  // of the shifted numbers
	largest float64
	failed  bool
}

func (d *decimals) add(x float64) {
	d.shift, d.largest = max(d.shift, 1), max(d.largest, x)
	for !d.failed {
		if d.shift > maxDecimalScale || d.largest*d.shift > maxDecimalDigits {
			d.failed = true
		} else if whole := math.Round(x * d.shift); whole/d.shift == x {
			d.gcd = gcd(uint64(whole), d.gcd)
			return
		}
		d.shift, d.gcd = d.shift*10, d.gcd*10
	}
}

func (d *decimals) divisor() (unit float64, ok bool) {
	if d.shift == 0 {
		return 1, true
	}
	return float64(d.gcd) / d.shift, !d.failed
}

func gcd(a, b uint64) uint64 {
	for b > 1 {
		a, b = b, a%b
	}
	if b == 1 {
		return 1
	}
	return a
}
