package compare

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/vmpack/vmpack/internal/prose"
)

// WriteText writes the tables for a terminal. An asterisk marks the best entries.
func WriteText(w io.Writer, report Report) error {
	out := bufio.NewWriter(w)
	star := func(text string, best bool) string {
		if best {
			return text + "*"
		}
		return text + " "
	}
	for i, table := range report.Tables {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "%s\n\n", prose.Harmless(table.Title))
		if len(table.Rows) > 0 {
			lines := table.lines(prose.Harmless, star)
			for column := 1; column < len(lines[0]); column++ {
				lines[0][column] = star(lines[0][column], false)
			}
			for _, line := range prose.Align(lines, 1) {
				fmt.Fprintln(out, " ", strings.TrimRight(strings.Join(line, "  "), " "))
			}
			if len(table.Notes) > 0 {
				fmt.Fprintln(out)
			}
		}
		for _, note := range table.Notes {
			fmt.Fprintln(out, " ", prose.Harmless(note))
		}
	}
	return out.Flush()
}

// WriteMarkdown writes the tables as GitHub renders them, with the best entries in bold.
func WriteMarkdown(w io.Writer, report Report) error {
	out := bufio.NewWriter(w)
	for _, warning := range report.Warnings {
		fmt.Fprintf(out, "> %s\n\n", markdownText(warning))
	}
	for i, table := range report.Tables {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "### %s\n", markdownText(table.Title))
		if len(table.Rows) > 0 {
			fmt.Fprintln(out)
			for i, line := range prose.Align(table.lines(markdownText, emphasis("**", "**")), 1) {
				fmt.Fprintln(out, "|", strings.Join(line, " | "), "|")
				if i == 0 {
					fmt.Fprintln(out, "|:--|"+strings.Repeat("--:|", len(line)-1))
				}
			}
		}
		if len(table.Notes) > 0 {
			fmt.Fprintf(out, "\n%s\n", markdownText(strings.Join(table.Notes, " ")))
		}
	}
	return out.Flush()
}

var markdownSyntax = regexp.MustCompile("[][\\\\`*_<>|&~$#@]|://")

func markdownText(text string) string {
	return markdownSyntax.ReplaceAllString(prose.Harmless(text), `\$0`)
}

// emphasis returns a function that encloses the best entries.
func emphasis(before, after string) func(string, bool) string {
	return func(text string, best bool) string {
		if best {
			return before + text + after
		}
		return text
	}
}
