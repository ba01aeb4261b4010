package bound

import "github.com/vmpack/vmpack/solve/placement"

// surrogateRoom is the capacity of the merged resource, with a margin for rounding.
const surrogateRoom = 1 + 1e-9

// explore searches the patterns whose first item is the given one. It reports false if neither that
// nor a later one can reach the target.
func (p *pricer) explore(first int) bool {
	if max(0, p.items[first].ratio)*surrogateRoom-p.sack.base <= p.target {
		return false
	}
	p.include(p.stack[first:len(p.items)], -p.sack.base, surrogateRoom)
	return true
}

// include puts one VM of the first candidate in the sack, and goes on with the candidates that still fit.
// gain is that of the path on the sack's straight cost, and room what it leaves of the surrogate.
func (p *pricer) include(candidates []int32, gain, room float64) {
	it := &p.items[candidates[0]]
	demand := p.Sizes[it.size].Demand
	if !placement.Within(demand, p.free) {
		return
	}
	for k, amount := range demand {
		p.free[k] -= amount
	}
	it.copies--
	p.chosen = append(p.chosen, it.size)
	gain, room = gain+it.value, room-it.weight
	if gain > p.target {
		p.record(gain)
	}
	if it.copies == 0 {
		candidates = candidates[1:]
	}
	p.extend(candidates, gain, room)
	p.chosen = p.chosen[:len(p.chosen)-1]
	it.copies++
	for k, amount := range demand {
		p.free[k] += amount
	}
}

func (p *pricer) extend(candidates []int32, gain, room float64) {
	start, free := len(p.stack), p.packer.Room(p.free)
	// fill is the fractional knapsack; it ends the scan as soon as it shows the node to be hopeless.
	fill, left := gain, room
	p.work += 25
	for n, i := range candidates {
		it := &p.items[i]
		if !free.Holds(it.packed) {
			continue
		}
		if left > 0 && it.value > 0 {
			if fill+left*it.ratio <= p.target {
				p.stack, p.work = p.stack[:start], p.work+n
				return
			}
			taken := min(left, float64(it.copies)*it.weight)
			fill, left = fill+taken*it.ratio, left-taken
		}
		p.stack = append(p.stack, i)
	}
	p.work += len(candidates) + len(p.stack) - start
	candidates = p.stack[start:]
	for ; len(candidates) > 0; candidates = candidates[1:] {
		hope := min(fill, gain+room*max(0, p.items[candidates[0]].ratio))
		if hope <= p.target {
			break
		}
		if p.nodes--; p.nodes < 0 {
			p.ceiling = max(p.ceiling, hope)
			break
		}
		p.include(candidates, gain, room)
	}
	p.stack = p.stack[:start]
}

// record keeps the path if it beats the target at its true cost, which may lie above the straight piece.
func (p *pricer) record(gain float64) {
	if s := p.sack; !s.flat {
		for k, free := range p.free {
			p.load[k] = s.limit[k] - free
		}
		gain += s.base + s.slope*float64(p.load[p.Problem.CPU]) - p.Problem.RunningCost(p.Classes[s.class].Type, p.load)
	}
	if gain > p.target {
		p.target, p.best = gain, append(p.best[:0], p.chosen...)
	}
}
