package jsonstream

// A List or Map is held in memory whole, so its size is limited, with all that it contains.
const (
	maxHeldBytes = 256 << 20
	listOverhead = 16 // bytes per item, beside its text
	mapOverhead  = 256
)

// holdings estimates the memory of the outermost List or Map that is being read.
type holdings struct {
	depth    int
	start    int64 // its offset
	overhead int64
}

// List reads an array of the values that read returns.
func List[T any](d *Decoder, read func() T) []T {
	d.startHolding()
	defer d.stopHolding()
	list := []T{}
	for range d.Items() {
		list = append(list, read())
		d.hold(listOverhead)
	}
	return list
}

// WrappedList reads a List that stands bare, or in the one field of an object of the given shape.
func WrappedList[T any](d *Decoder, wrapper *Shape, read func() T) (list []T) {
	if d.peek() != '{' {
		return List(d, read)
	}
	for o := d.Object(wrapper); o.Next(); {
		list = List(d, read)
	}
	return list
}

// Map reads an object of the values that read returns.
func Map[T any](d *Decoder, read func() T) map[string]T {
	d.startHolding()
	defer d.stopHolding()
	entries := map[string]T{}
	for key := range d.Keys() {
		if _, repeated := entries[key]; repeated {
			d.Failf("field %q is repeated", key)
		}
		entries[key] = read()
		d.hold(mapOverhead)
	}
	return entries
}

func (d *Decoder) startHolding() {
	if d.held.depth == 0 {
		d.held = holdings{start: d.tokens.InputOffset()}
	}
	d.held.depth++
}

func (d *Decoder) stopHolding() { d.held.depth-- }

func (d *Decoder) hold(overhead int64) {
	d.held.overhead += overhead
	if d.tokens.InputOffset()-d.held.start+d.held.overhead > maxHeldBytes {
		d.Failf("the field takes more than the limit of %d MiB", maxHeldBytes>>20)
	}
}
