package topology

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// denseLimit is the most nodes for which a full eigendecomposition is the faster way.
	denseLimit = 32
	// sameEigenvalue is the distance within which eigenvalues count as one that repeats.
	sameEigenvalue = 1e-9
	// thinnest is the least share of the widest link's bandwidth that a link counts for.
	thinnest = 1e-12

	// The Lanczos iteration keeps lanczosSteps vectors, and restarts until its residual is within
	// lanczosTolerance. When lanczosRounds do not get it there, the lowest eigenvalues are so close
	// that a mix of their vectors cuts about as well as any one of them.
	lanczosSteps     = 30
	lanczosRounds    = 12
	lanczosTolerance = 1e-6
)

// laplacian is the normalized Laplacian I − D^(−1/2) W D^(−1/2) of a connected subgraph.
type laplacian struct {
	graph  *subgraph
	scaled []float64 // per link end: its entry of D^(−1/2) W D^(−1/2)
	kernel []float64 // the unit eigenvector of eigenvalue 0
}

func newLaplacian(g *subgraph) *laplacian {
	l := &laplacian{graph: g, scaled: make([]float64, len(g.weights)), kernel: make([]float64, len(g.nodes))}
	// The matrix does not depend on the unit of bandwidth; in this one no degree overflows or vanishes.
	widest := floats.Max(g.weights)
	for e, weight := range g.weights {
		l.scaled[e] = max(weight/widest, thinnest)
	}
	for i := range g.nodes {
		l.kernel[i] = math.Sqrt(floats.Sum(l.scaled[g.starts[i]:g.starts[i+1]]))
	}
	for i := range g.nodes {
		for e := g.starts[i]; e < g.starts[i+1]; e++ {
			l.scaled[e] /= l.kernel[i] * l.kernel[g.targets[e]]
		}
	}
	normalize(l.kernel)
	return l
}

// fiedler returns a unit eigenvector of the second smallest eigenvalue.
//
// Where that eigenvalue repeats, as in a star or a fat tree, both methods return the projection of
// one fixed random vector on its eigenspace. A basis vector might tell just two nodes apart.
func (l *laplacian) fiedler() []float64 {
	x := l.start()
	if len(x) > denseLimit || !l.project(x) {
		l.lanczos(x)
	}
	return x
}

// start returns a fixed random unit vector that is orthogonal to the kernel.
func (l *laplacian) start() []float64 {
	x, random := make([]float64, len(l.graph.nodes)), rand.New(rand.NewPCG(1, 2))
	for i := range x {
		x[i] = random.NormFloat64()
	}
	l.deflate(x)
	normalize(x)
	return x
}

// project replaces x by its unit projection on the second eigenspace, unless the decomposition fails.
func (l *laplacian) project(x []float64) bool {
	n := len(x)
	dense := mat.NewSymDense(n, nil)
	for i := range n {
		dense.SetSym(i, i, 1)
		for e := l.graph.starts[i]; e < l.graph.starts[i+1]; e++ {
			if j := int(l.graph.targets[e]); j > i {
				dense.SetSym(i, j, dense.At(i, j)-l.scaled[e])
			}
		}
	}
	values, vectors, ok := eigen(dense)
	if !ok {
		return false
	}
	sum, vector := make([]float64, n), make([]float64, n)
	for k := 0; k < n && values[k] <= values[1]+sameEigenvalue; k++ {
		mat.Col(vector, k, vectors)
		floats.AddScaled(sum, floats.Dot(vector, x), vector)
	}
	copy(x, sum)
	normalize(x)
	return true
}

// lanczos turns the unit vector x, which is orthogonal to the kernel, into the Fiedler vector.
// It does not reorthogonalize: the basis only loses orthogonality toward vectors that have converged.
func (l *laplacian) lanczos(x []float64) {
	n := len(x)
	basis := mat.NewDense(lanczosSteps+1, n, nil)
	for range lanczosRounds {
		basis.SetRow(0, x)
		tridiagonal, rest := l.extend(basis)
		_, vectors, ok := eigen(tridiagonal)
		if !ok {
			return
		}
		steps := tridiagonal.SymmetricDim()
		clear(x)
		for k := range steps {
			floats.AddScaled(x, vectors.At(k, 0), basis.RawRowView(k))
		}
		normalize(x)
		if rest*math.Abs(vectors.At(steps-1, 0)) < lanczosTolerance {
			return
		}
	}
}

// extend fills the rows of basis from its first by the Lanczos recurrence. It returns the Laplacian
// in that basis, and the norm of what the last step left over.
func (l *laplacian) extend(basis *mat.Dense) (tridiagonal mat.Symmetric, rest float64) {
	t := mat.NewSymDense(lanczosSteps+1, nil)
	for k := 0; ; k++ {
		current, next := basis.RawRowView(k), basis.RawRowView(k+1)
		l.multiply(next, current)
		if k > 0 {
			floats.AddScaled(next, -rest, basis.RawRowView(k-1))
		}
		t.SetSym(k, k, floats.Dot(next, current))
		floats.AddScaled(next, -t.At(k, k), current)
		l.deflate(next)
		// A graph with few distinct eigenvalues exhausts its Krylov space in as many steps.
		rest = normalize(next)
		if rest < lanczosTolerance || k+1 == lanczosSteps {
			return t.SliceSym(0, k+1), rest
		}
		t.SetSym(k, k+1, rest)
	}
}

func (l *laplacian) multiply(dst, x []float64) {
	for i := range dst {
		sum := x[i]
		for e, end := l.graph.starts[i], l.graph.starts[i+1]; e < end; e++ {
			sum -= l.scaled[e] * x[l.graph.targets[e]]
		}
		dst[i] = sum
	}
}

// deflate removes the kernel's share from x.
func (l *laplacian) deflate(x []float64) { floats.AddScaled(x, -floats.Dot(x, l.kernel), l.kernel) }

// normalize scales x to length 1, unless it is zero, and returns its former length.
func normalize(x []float64) float64 {
	length := math.Sqrt(floats.Dot(x, x))
	if length > 0 {
		floats.Scale(1/length, x)
	}
	return length
}

// eigen returns the eigenvalues in ascending order, and their vectors as columns.
func eigen(m mat.Symmetric) (values []float64, vectors *mat.Dense, ok bool) {
	var decomposition mat.EigenSym
	if !decomposition.Factorize(m, true) {
		return nil, nil, false
	}
	vectors = new(mat.Dense)
	decomposition.VectorsTo(vectors)
	return decomposition.Values(nil), vectors, true
}
