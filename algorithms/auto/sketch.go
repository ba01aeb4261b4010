package auto

import "github.com/vmpack/vmpack/solve/placement"

// Sketching ends after this many in all, or in a row without a better one.
const mostSketches, mostIdleSketches = 60, 8

// sketch packs host after host by sequential value correction. The patterns give the LP a good start too.
func (d *diver) sketch() {
	sketcher := d.lp.NewSketcher()
	if sketcher == nil {
		return
	}
	defer d.release(1)
	var best placement.Score
	for n, idle := 0, 0; n < mostSketches && idle < mostIdleSketches && sketcher.Sketch(d.take, d.proceed); n++ {
		d.build()
		if idle++; n == 0 || d.state.Score().Better(best) {
			best, idle = d.state.Score(), 0
			d.offer()
		}
		d.release(1)
		d.lp.Learn(d.state)
	}
}
