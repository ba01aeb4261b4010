package compare

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/vmpack/vmpack/internal/prose"
)

// LaTeX sets \@nodocument to \relax at \begin{document}, so one file can be both a document and an \input.
const (
	latexOpening = `% Compile this file as it is, or \input it in a document that loads booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\vmpackend{}
\else
  \documentclass{article}
  \usepackage[margin=15mm]{geometry}
  \usepackage{booktabs}
  \def\vmpackend{\end{document}}
  \begin{document}
\fi
`
	latexClosing   = "\n\\vmpackend\n"
	latexLineWidth = 120 // characters that fit across the page
)

// WriteLaTeX writes booktabs tables with the best entries in bold. A table that is too long or too
// wide for a page is continued in further ones.
func WriteLaTeX(w io.Writer, report Report) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, latexOpening)
	for _, warning := range report.Warnings {
		fmt.Fprintf(out, "\n\\noindent %s\n", latexText(warning))
	}
	for _, table := range report.Tables {
		parts := table.pages()
		for i, part := range parts {
			label := "tab:" + table.Name + "-" + unsafeInFileName.ReplaceAllString(report.Metric, "-")
			if i > 0 {
				label += fmt.Sprintf("-%d", i+1)
			}
			writeLaTeXTable(out, part, label)
			if i%2 == 1 && len(parts) > 2 { // LaTeX holds only so many floats
				fmt.Fprintln(out, `\clearpage`)
			}
		}
	}
	fmt.Fprint(out, latexClosing)
	return out.Flush()
}

func writeLaTeXTable(out io.Writer, table Table, label string) {
	fmt.Fprintf(out, "\n\\begin{table}[htbp]\n\\centering\\small\n\\caption{%s}\\label{%s}\\smallskip\n",
		latexText(table.Title), label)
	if len(table.Rows) > 0 {
		fmt.Fprintf(out, "\\begin{tabular}{l%s}\n\\toprule\n", strings.Repeat("r", len(table.Columns)-1))
		bold := emphasis(`\textbf{`, `}`)
		for i, line := range table.lines(latexText,
			func(text string, best bool) string { return bold(latexNumber(text), best) }) {
			fmt.Fprintln(out, strings.Join(line, " & "), `\\`)
			if i == 0 {
				fmt.Fprintln(out, `\midrule`)
			}
		}
		fmt.Fprintln(out, "\\bottomrule\n\\end{tabular}")
	}
	if len(table.Notes) > 0 {
		fmt.Fprintf(out, "\\par\\smallskip{\\footnotesize %s\\par}\n", latexText(strings.Join(table.Notes, " ")))
	}
	fmt.Fprintln(out, `\end{table}`)
}

// pages cuts a table into parts that fit a page. The last has the notes.
func (t Table) pages() []Table {
	if len(t.Rows) == 0 {
		return []Table{t}
	}
	const padding = 3
	widths := prose.Widths(t.lines(prose.Harmless, emphasis("", "")))
	var parts []Table
	for start, end := 1, 2; start < len(widths); start, end = end, end+1 {
		for used := widths[0] + padding + widths[start]; end < len(widths); end++ {
			used += padding + widths[end]
			if used > latexLineWidth {
				break
			}
		}
		for rows := range slices.Chunk(t.Rows, instancesPerPage) {
			part := Table{Title: t.Title, Columns: append(t.Columns[:1:1], t.Columns[start:end]...)}
			if len(parts) > 0 {
				part.Title += " (continued)"
			}
			for _, row := range rows {
				part.Rows = append(part.Rows, Row{row.Label, row.Entries[start-1 : end-1]})
			}
			parts = append(parts, part)
		}
	}
	parts[len(parts)-1].Notes = t.Notes
	return parts
}

var (
	exponent    = regexp.MustCompile(`(\d)e\+?(-?)0*(\d+)`)
	latexSigns  = strings.NewReplacer("±", `$\pm$`, "-", `$-$`)
	latexSymbol = map[rune]string{
		'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
		'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`,
		'|': `\textbar{}`, '"': `\texttt{"}`, '`': `\textasciigrave{}`,
		'[': `{[}`, ']': `{]}`, '*': `{*}`, // which the \\ of the line before would take as its options
		'-': `-{}`, // two would become a dash
		'±': `$\pm$`, '×': `$\times$`, 'ß': `\ss{}`, 'ø': `\o{}`,
		'Ø': `\O{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
		'α': `$\alpha$`, 'β': `$\beta$`, 'γ': `$\gamma$`, 'δ': `$\delta$`, 'ε': `$\epsilon$`, 'θ': `$\theta$`,
		'λ': `$\lambda$`, 'μ': `$\mu$`, 'ρ': `$\rho$`, 'σ': `$\sigma$`, 'τ': `$\tau$`,
	}
	latexAccent = map[rune]string{
		0x300: "`", 0x301: `'`, 0x302: `^`, 0x303: `~`, 0x304: `=`, 0x306: `u`, 0x307: `.`,
		0x308: `"`, 0x30a: `r`, 0x30b: `H`, 0x30c: `v`, 0x327: `c`,
	}
)

// latexNumber typesets an entry. Remarks have no signs or exponents, and pass unchanged.
func latexNumber(text string) string {
	if text == "-" {
		return "--"
	}
	if exponent.MatchString(text) {
		return strings.ReplaceAll(exponent.ReplaceAllString(text, `$1$$\times10^{$2$3}$$`), "±", `$\pm$`)
	}
	return latexSigns.Replace(text)
}

// latexText spells text in ASCII that needs no package. A character that the standard fonts lack shows as its code.
func latexText(text string) string {
	var out strings.Builder
	letters := []rune(norm.NFC.String(prose.Harmless(text)))
	for i, letter := range letters {
		parts := []rune(norm.NFD.String(string(letter)))
		switch {
		case letter == '-' && (i+1 == len(letters) || letters[i+1] != '-'):
			out.WriteRune(letter)
		case latexSymbol[letter] != "":
			out.WriteString(latexSymbol[letter])
		case letter <= unicode.MaxASCII:
			out.WriteRune(letter)
		case len(parts) == 2 && parts[0] <= unicode.MaxASCII && latexAccent[parts[1]] != "":
			fmt.Fprintf(&out, `\%s{%c}`, latexAccent[parts[1]], parts[0])
		default:
			fmt.Fprintf(&out, "{[%U]}", letter)
		}
	}
	return out.String()
}
