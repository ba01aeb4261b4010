package compare_test

import (
	"io"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/benchmarks/compare"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, in := range map[string]input{
		"mark and CRLF":   files("\ufeffinstance,algorithm,total\r\nx,a,1.5\r\nx,=b,2\r\n"),
		"CR":              files("instance,algorithm,total\rx,a,1.5\rx,=b,2\r"),
		"semicolons":      files("instance;algorithm;total\nx;a;1,500\nx;=b;0.2e1\n"),
		"quoted comma":    files(plain + "x,a,\"1,5\"\nx,=b,2\n"),
		"tabs":            files("instance\tseed\talgorithm\ttotal\nx\t\ta\t1.5\nx\tNA\t=b\t2\n"),
		"case and spaces": files("Total, Lower Bound, ALGORITHM, Instance, Status\n1.5, 1, a, x , Feasible\n2, -inf, =b, x, OPTIMAL\n"),
		"title and gaps":  files("My runs, total\n,,,\n\n,instance,algorithm,total\n,x,a,1.5\n,,,\n,x,=b,2,,\n"),
		"escaped formula": files(plain + "x,a,1.5\nx,'=b,2\n"),
		"joined by cat":   files(plain + "x,a,1.5\n" + plain + "x,=b,2\n"),
		"two layouts":     files(plain+"x,a,1.5\n", "algorithm;seed;total;instance\n=b;1;2,0;x\n"),
	} {
		t.Run(name, func(t *testing.T) {
			in.expectRows(t, "mean", "x | 2.000 | 1.500*")
			in.expectRows(t, "pairs", "=b vs a | 0 | 0 | 1 | 1 | 1 | -1.00 | too little data")
		})
	}
}

func TestBadInput(t *testing.T) {
	const hashed = "instance,algorithm,seed,total,instance_hash\n"
	one := files(plain + "x,a,1\n")
	for want, in := range map[string]input{
		`1.csv: the file is empty`: files(""),
		`1.csv: no column "total", which the table of runs needs; did you mean "totl"?`: files("instance,algorithm,totl\n"),
		`1.csv: no column "waste"`:                                              one.with(compare.Options{Metric: "waste"}),
		`1.csv: columns 3 and 4 are both called "total"`:                        files("instance,algorithm,total,total\n"),
		`there are no runs`:                                                     files(plain),
		`1.csv, row 3: 2 cells stand under a header of 3; is the file cut off?`: files(plain + "x,a,1\r\nx,b"),
		`1.csv, row 2: 4 cells stand under a header of 3`:                       files(plain + "x,a,1,5\n"),
		`1.csv, row 2: a quote is not closed`:                                   files(plain + "x,\"a,1\nx,b,2\n"),
		`1.csv, row 2, column "algorithm": an empty cell is no name`:            files(plain + "x,,1\n"),
		`1.csv, row 2, column "instance": "\xe9" is not UTF-8`:                  files(plain + "\xe9,a,1\n"),
		`1.csv, row 2, column "total": "12 W" is not a plain number`:            files(plain + "x,a,12 W\n"),
		`1.csv, row 2, column "total": "1e300" is not a plain number`:           files(plain + "x,a,1e300\n"),
		`1.csv, row 2, column "total": "1,234" may have a thousands separator`:  files(plain + "x,a,\"1,234\"\n"),
		`1.csv, row 3, column "total": "1.234" may have a thousands separator`:  files("instance;algorithm;total\nx;a;0,5\nx;b;1.234\n"),
		`1.csv, row 2, column "status": "timeout" is no status`:                 files("instance,algorithm,total,status\nx,a,1,timeout\n"),
		`1.csv, row 3: this run of "a" on "x" doubles that in 1.csv, row 2`:     files(plain + "x,a,1\nx,a,2\n"),
		`2.csv, row 2: this run of "a" on "x" doubles that in 1.csv, row 2`: files(hashed+"x,a,1,1,h\n",
			hashed+"x,a,1.0,1,h\n"),
		`2.csv, row 2: instance "x" has the hash "k", but "h" in 1.csv`: files(hashed+"x,a,1,1,h\n",
			hashed+"x,b,1,1,k\n"),
		`1.csv, row 3: instance "x" was solved with other -weight`:        files("instance,algorithm,total,weights,fresh\nx,a,1,,false\nx,b,1,hosts=1,false\n"),
		`no algorithm matches "b*"`:                                       one.with(compare.Options{Algorithms: []string{"a", "b*"}}),
		`ref.csv has a best_known for none of the instances, such as "x"`: one.against("file,best_known\ny,1\n"),
		`ref.csv, row 2 and ref.csv, row 3 both fit the instance "x"`:     one.against("file,best_known\na/x.vbp,1\nb/x.vbp,2\n"),
	} {
		if _, err := in.compare(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func FuzzWhatIsReadCanBeWritten(f *testing.F) {
	const header = "instance,vms,algorithm,seed,total,lower_bound,seconds,unplaced\n"
	f.Add("x,1,a,1,1e100,0,0,0\nx,1,b,1,1e-99,,1e-300,0\ny,1e99,a,1,-5,-9,1,0\ny,0,b,1,0,,,0\n")
	f.Add("x,1,a,1,,,,\nx,1,b,1,3,,,2\ny,2,a,1,,,,\nz,2,b,,0,0,0,0\n")
	f.Fuzz(func(t *testing.T, rows string) {
		comparison, err := files(header + rows).compare()
		if err != nil {
			return
		}
		report := comparison.Report(compare.TableNames()...)
		report.Figures = comparison.Figures()
		for _, write := range []func(io.Writer, compare.Report) error{
			compare.WriteText, compare.WriteMarkdown, compare.WriteLaTeX, compare.WriteCSV, compare.WriteHTML,
		} {
			if err := write(io.Discard, report); err != nil {
				t.Error(err)
			}
		}
	})
}
