package auto

import "github.com/vmpack/vmpack/solve"

// Without returns auto with one operator switched off.
func Without(operator string) solve.Algorithm {
	crippled := Algorithm
	crippled.Solve = func(job *solve.Job) { run(job, map[string]bool{operator: true}) }
	return crippled
}

// Operators returns the names of all operators.
func Operators() (names []string) {
	w := &worker{}
	g, m := &lpWorker{worker: w}, &member{worker: w}
	for _, list := range [][]operator{w.repairs(), w.improvements(), m.improvements(), g.constructions(), g.dives()} {
		for _, op := range list {
			names = append(names, op.name)
		}
	}
	return append(append(names, moveNames[:]...), splitName)
}
