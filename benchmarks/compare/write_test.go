package compare_test

import (
	"io"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/benchmarks/compare"
)

func written(t *testing.T, write func(io.Writer, compare.Report) error, report compare.Report) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, report); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNamesStayText(t *testing.T) {
	report := files(plain + "\"[a_b%&\\x--é中\n\x1b\",=<i>|*,-1\n").mustCompare(t).Report("mean")
	for _, test := range []struct {
		write func(io.Writer, compare.Report) error
		want  []string
	}{
		{compare.WriteText, []string{`[a_b%&\x--é中\n\x1b      -1` + "\n"}},
		{compare.WriteMarkdown, []string{`\[a\_b%\&\\x--é中\\n\\x1b `, `=\<i\>\|\*`}},
		{compare.WriteHTML, []string{`[a_b%&amp;\x`, `<th>=&lt;i&gt;|*`}},
		{compare.WriteCSV, []string{`,'=<i>|*,-1,`}},
		{compare.WriteLaTeX, []string{
			`{[}a\_b\%\&\textbackslash{}x-{}-\'{e}{[U+4E2D]}\textbackslash{}n\textbackslash{}x1b & $-$1 \\`,
			`=\textless{}i\textgreater{}\textbar{}{*}`,
		}},
	} {
		for _, want := range test.want {
			if got := written(t, test.write, report); !strings.Contains(got, want) {
				t.Errorf("%q is missing from:\n%s", want, got)
			}
		}
	}
}

func TestLaTeXContinuesLargeTables(t *testing.T) {
	text := plain
	for _, instance := range strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "") {
		for _, algorithm := range []string{"a", "b", "c"} {
			text += instance + "," + strings.Repeat(algorithm, 45) + ",7\n"
		}
	}
	got := written(t, compare.WriteLaTeX, files(text).mustCompare(t).Report("mean"))
	if parts, entries := strings.Count(got, `\begin{tabular}`),
		strings.Count(got, `\textbf{7}`); parts != 4 || entries != 52*3 {
		t.Errorf("%d parts with %d entries:\n%s", parts, entries, got)
	}
}
