package mps_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/mps"
)

var linear = map[instance.Term]float64{instance.Wastage: 0, instance.Imbalance: 0, instance.Traffic: 0}

// model is an MPS file as a solver reads it.
type model struct {
	senses  map[string]string
	sides   map[string]float64
	columns map[string]map[string]float64
}

func parse(t *testing.T, program *mps.Program) model {
	t.Helper()
	var text strings.Builder
	if err := program.Write(&text); err != nil {
		t.Fatal(err)
	}
	m := model{map[string]string{}, map[string]float64{}, map[string]map[string]float64{}}
	var section string
	for line := range strings.Lines(text.String()) {
		fields := strings.Fields(line)
		value, err := strconv.ParseFloat(fields[len(fields)-1], 64)
		switch {
		case line[0] != ' ':
			section = fields[0]
		case section == "ROWS":
			m.senses[fields[1]] = fields[0]
		case section == "RHS":
			m.sides[fields[1]] = value
		case section == "COLUMNS" && err == nil:
			if m.columns[fields[0]] == nil {
				m.columns[fields[0]] = map[string]float64{}
			}
			m.columns[fields[0]][fields[1]] = value
		}
	}
	return m
}

// evaluate returns the objective at a point, and whether the point meets every row.
func (m model) evaluate(point map[string]float64) (total float64, feasible bool) {
	sums := map[string]float64{}
	for column, entries := range m.columns {
		for row, value := range entries {
			sums[row] += value * point[column]
		}
	}
	for row, sense := range m.senses {
		if excess := sums[row] - m.sides[row]; (sense != "N" && excess > 1e-7) || (sense == "E" && excess < -1e-7) {
			return 0, false
		}
	}
	return sums["total"], true
}

// markDomains sets the columns that say which domains a rule's VMs use.
func markDomains(point map[string]float64, in *instance.Instance, assignment []int32) {
	for i, rule := range in.Rules {
		for _, v := range rule.VMs {
			point[fmt.Sprintf("u%d_%d", i+1, in.DomainOn(&rule, assignment[v])+1)] = 1
		}
	}
}

// pointOf returns the values that an assignment gives to the columns.
func pointOf(e solve.Evaluation) map[string]float64 {
	point := map[string]float64{}
	for v, h := range e.Assignment {
		point[fmt.Sprintf("x%d_%d", v+1, h+1)] = 1
	}
	markDomains(point, e.Instance, e.Assignment)
	for _, use := range e.Hosts {
		point[fmt.Sprintf("y%d", use.Host+1)] = 1
		if curve := e.Instance.TypeOf(use.Host).Curve; curve != nil && e.Instance.CPU != instance.None {
			pieces := len(curve.Points) - 1
			for k := range pieces {
				filled := min(max(use.Utilization[e.Instance.CPU]*float64(pieces)-float64(k), 0), 1)
				point[fmt.Sprintf("p%d_%d", use.Host+1, k+1)] = filled
				point[fmt.Sprintf("j%d_%d", use.Host+1, k+1)] = math.Floor(filled)
			}
		}
	}
	return point
}

func TestProgramAgreesWithCheckOnEveryAssignment(t *testing.T) {
	const vms, hosts, assignments = 4, 3, 3 * 3 * 3 * 3
	valid := 0
	for seed := range 300 {
		in := testkit.Instance(t, seed, testkit.Shape{VMs: vms, Hosts: hosts, Without: testkit.Overfull})
		program, err := mps.New(in, linear)
		if err != nil {
			continue // a curve with an exponent, or a VM that no host takes
		}
		m := parse(t, program)
		for code := range int32(assignments) {
			assignment := []int32{code % 3, code / 3 % 3, code / 9 % 3, code / 27}
			verdict, err := solve.Check(in, assignment, linear)
			if err != nil {
				t.Fatal(err)
			}
			total, feasible := m.evaluate(pointOf(verdict.Evaluation))
			if fault := verdict.Faults.Err(); feasible != (fault == nil) {
				t.Fatalf("instance %d, assignment %v: feasible is %v, but the fault is %v",
					seed, assignment, feasible, fault)
			}
			if want := verdict.Objective.Total; feasible && math.Abs(total-want) > 1e-9*(1+want) {
				t.Fatalf("instance %d, assignment %v: the objective is %g, want %g", seed, assignment, total, want)
			}
			if feasible {
				valid++
			}
		}
	}
	if valid < 500 {
		t.Errorf("only %d assignments were valid", valid)
	}
}

func TestPiecesOfACurveFillInOrder(t *testing.T) {
	program, err := mps.New(testkit.Parse(t, `{"power_curves": {"concave": {"watts": [10, 90, 100]}},
		"hosts": [{"id": "h", "capacity": {"cpu": 4}, "power": "concave"}], "vms": [{"id": "v", "demand": {"cpu": 2}}]}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, joint := range []float64{0, 1} {
		if _, feasible := parse(t, program).evaluate(map[string]float64{"x1_1": 1,
			"y1": 1, "p1_2": 1, "j1_1": joint}); feasible {
			t.Errorf("with the joint at %g, the cheap second piece fills before the first", joint)
		}
	}
}

func TestMigrationsAreLimited(t *testing.T) {
	program, err := mps.New(testkit.Parse(t, `{"max_migrations": 1, "hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 4}}],
		"vms": [{"id": "v", "count": 2, "demand": {"cpu": 1}, "host": "h-1"}]}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	_, one := parse(t, program).evaluate(map[string]float64{"x1_1": 1, "x2_2": 1, "y1": 1, "y2": 1})
	_, two := parse(t, program).evaluate(map[string]float64{"x1_2": 1, "x2_2": 1, "y2": 1})
	if got := []bool{one, two}; !slices.Equal(got, []bool{true, false}) {
		t.Errorf("one and two moves are feasible: %v", got)
	}
}

func TestRestartsAgreeWithBruteForce(t *testing.T) {
	valid := 0
	for seed := range 60 {
		spec := testkit.Spec(seed, testkit.Shape{VMs: 3, Hosts: 3, Without: testkit.Overfull | testkit.Curves})
		spec.Failover = true
		in, err := spec.Build()
		testkit.Check(t, err)
		program, err := mps.New(in, linear)
		if err != nil {
			continue
		}
		m, p := parse(t, program), testkit.Priced(t, in)
		for code := range int32(27 * 27) {
			assignment, restarts := []int32{code % 3, code / 3 % 3, code / 9 % 3},
				[]int32{code / 27 % 3, code / 81 % 3, code / 243}
			if _, err := testkit.Judge(in, assignment); err != nil {
				continue
			}
			point, expressed := map[string]float64{"y1": 1, "y2": 1, "y3": 1}, true
			for v, h := range assignment {
				point[fmt.Sprintf("x%d_%d", v+1, h+1)] = 1
				if name := fmt.Sprintf("r%d_%d_%d", v+1, h+1, restarts[v]+1); restarts[v] != h {
					point[name], expressed = 1, expressed && m.columns[name] != nil
				}
			}
			markDomains(point, in, assignment)
			_, feasible := m.evaluate(point)
			if want := testkit.Survives(p, assignment, restarts); (feasible && expressed) != want {
				t.Fatalf("instance %d, assignment %v, restarts %v: feasible should be %v", seed, assignment, restarts, want)
			} else if want {
				valid++
			}
		}
	}
	if valid < 300 {
		t.Errorf("only %d points were valid", valid)
	}
}
