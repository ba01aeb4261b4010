package auto

import "github.com/vmpack/vmpack/solve/placement"

// correctValues packs host after host by sequential value correction. The patterns give the LP a good start too.
func (d *diver) correctValues() {
	corrector := d.lp.NewValueCorrector()
	if corrector == nil {
		return
	}
	defer d.release(1)
	var best placement.Score
	for n, idle := 0, 0; n < mostCorrections && idle < mostIdleCorrections && corrector.Pack(d.take, d.proceed); n++ {
		d.build()
		idle++
		if n == 0 || d.state.Score().Better(best) {
			best, idle = d.state.Score(), 0
			d.offer()
		}
		d.release(1)
		d.lp.Learn(d.state)
	}
}
