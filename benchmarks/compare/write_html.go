package compare

import (
	"bufio"
	"bytes"
	_ "embed" // for the style sheet
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/vmpack/vmpack/benchmarks/figures"
	"github.com/vmpack/vmpack/internal/prose"
)

//go:embed page.css
var styleSheet string

const pageHead = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Comparison of algorithms</title>
<style>
%s</style>
<h1>Comparison of algorithms</h1>
`

// WriteHTML writes one page with the tables and figures, which has no script and loads nothing.
func WriteHTML(w io.Writer, report Report) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, pageHead, styleSheet)
	for _, warning := range report.Warnings {
		fmt.Fprintf(out, "<p class=\"warning\">%s</p>\n", htmlText(warning))
	}
	for _, table := range report.Tables {
		writeHTMLTable(out, table)
	}
	if len(report.Figures) > 0 {
		fmt.Fprintln(out, `<h2 id="figures">Figures</h2>`)
	}
	for _, figure := range report.Figures {
		var svg bytes.Buffer
		if err := figures.WriteSVG(&svg, figure.Drawing); err != nil {
			return fmt.Errorf("figure %s: %w", figure.Name, err)
		}
		fmt.Fprintf(out, "<figure><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\"><figcaption>%s</figcaption></figure>\n",
			htmlText(figure.Name), base64.StdEncoding.EncodeToString(svg.Bytes()), htmlText(figure.Caption))
	}
	fmt.Fprintln(out, "</html>")
	return out.Flush()
}

func writeHTMLTable(out io.Writer, table Table) {
	fmt.Fprintf(out, "<h2 id=\"%s\">%s</h2>\n", htmlText(table.Name), htmlText(table.Title))
	if len(table.Rows) > 0 {
		lines := table.lines(htmlText, emphasis("<b>", "</b>"))
		fmt.Fprintf(out, "<div><table>\n<thead><tr><th>%s</thead>\n", strings.Join(lines[0], "<th>"))
		for _, line := range lines[1:] {
			fmt.Fprintf(out, "<tr><th scope=\"row\">%s\n", strings.Join(line, "<td>"))
		}
		fmt.Fprintln(out, "</table></div>")
	}
	if len(table.Notes) > 0 {
		fmt.Fprintf(out, "<p>%s</p>\n", htmlText(strings.Join(table.Notes, " ")))
	}
}

func htmlText(text string) string { return html.EscapeString(prose.Harmless(text)) }
