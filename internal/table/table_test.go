package table_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/vmpack/vmpack/internal/table"
)

var (
	name   = &table.Column{Names: []string{"VM"}}
	memory = &table.Column{Names: []string{"Memory MiB"}, Kind: table.Whole}
	share  = &table.Column{Names: []string{"Share"}, Kind: table.Number, Optional: true}
)

// describe returns the rows of a file in one line, or its error.
func describe(t *testing.T, content string, decimal rune) string {
	file, err := table.Read(strings.NewReader(content), "f")
	if err != nil {
		return err.Error()
	}
	found, err := table.Find([]*table.File{file},
		table.Query{Title: "vInfo", Columns: []*table.Column{name, memory, share}, Decimal: decimal})
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, row := range found.Rows {
		amount := row.Number(memory)
		if amount < 0 || amount != math.Trunc(amount) {
			t.Errorf("%s: %g is no whole number", row.Place(), amount)
		}
		rows = append(rows, fmt.Sprint(row.Name(name), " ", amount))
		if row.Text(share) != "" {
			rows = append(rows, fmt.Sprint(row.Number(share)))
		}
	}
	if err := found.Err(); err != nil {
		return err.Error()
	}
	return strings.Join(rows, " ")
}

var texts = []struct{ name, content, want string }{
	{"plain", "VM,Memory MiB\na,4096\n", "a 4096"},
	{"mark, case and MB", "\ufeffmemory mb ;vm\r\n4096; a\r\n", "a 4096"},
	{"UTF-16 and tabs", "\xff\xfe" + strings.Join(strings.Split("VM\tx\tMemory MB\ra\t\t8", ""), "\x00") + "\x00", "a 8"},
	{"title, blank and total rows", "sep=;\nVMs, today\n\nVM;Memory MB\n;\na;1\nTotal;1\n", "a 1"},
	{"a VM called total", "VM;Memory MB\ntotal;1\nb;2\n", "total 1 b 2"},
	{"German", "VM;Memory MB;Share\na;4.096;1,125\n", "a 4096 1.125"},
	{"English", "VM,Memory MB,Share\na,\"4,096\",\"1,125\"\n", "a 4096 1125"},
	{"French and Swiss", "VM;Memory MB;Share\na;4\u202f096;0,5\nb;8’192;\n", "a 4096 0.5 b 8192"},
	{"standard CSV", "VM,Memory MB,Share\na,1,1.125\n", "a 1 1.125"},
	{"ambiguous", "VM;Memory MB;Share\na;1;1.125\n",
		`f, row 2, column "Share": "1.125" is 1.125 with -decimal point and 1125 with -decimal comma; give one of these flags`},
	{"two styles", "VM;Memory MB;Share\na;1;0.5\nb;1;0,5\n",
		`f, row 3, column "Share": "0,5" does not go with the decimal mark '.' of this table; write all numbers in one style, and name it with -decimal`},
	{"unit", "VM,Memory MB\na,4 GB\n",
		`f, row 2, column "Memory MB": "4 GB" is not a whole number of at least 0, without a unit`},
	{"shifted", "VM,Memory MB\na,4,096\n",
		`f, row 2: 3 cells stand under a header of 2; put quotes around a value that contains ','`},
	{"open quote", "VM,Memory MB,Note\na,1,\"x\nb,2,y\n",
		"f, row 2: a quote is not closed, and takes in the rows below it"},
	{"missing column", "VM;Memori MiB\n",
		`f: no column "Memory MiB", which the table of vInfo needs; did you mean "Memori MiB"?`},
	{"empty", "", "f: the file is empty"},
}

func TestText(t *testing.T) {
	for _, test := range texts {
		if got := describe(t, test.content, 0); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
	if got := describe(t, "VM;Memory MB;Share\na;1;1.125\n", ','); got != "a 1 1125" {
		t.Errorf("with a decimal comma: got %s", got)
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	for sheet, vm := range map[string]string{"Sheet1": "copy", "tabvInfo": "a"} {
		_, err := book.NewSheet(sheet)
		if err != nil || book.SetSheetRow(sheet, "B3", &[]any{"VM", "Memory MB", "Share"}) != nil ||
			book.SetSheetRow(sheet, "B5", &[]any{vm, 4096, 0.125}) != nil {
			t.Fatal("cannot fill the sheet", sheet)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml",
		UncompressedSize64: 1 << 30}); err != nil || archive.Close() != nil {
		t.Fatal("cannot write the archive")
	}
	for content, want := range map[string]string{
		content.String(): "a 4096 0.125", content.String()[:999]: "damaged or cut off",
		huge.String(): "more than the limit of 512 MiB",
	} {
		if got := describe(t, content, 0); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOversizedTextIsRefusedBeforeItIsCut(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("1\n", 4_000_001):                      "limit of 4000000 lines",
		strings.Repeat(strings.Repeat(";", 999)+"\n", 20_001): "limit of 20000000 cells",
	} {
		if _, err := table.Read(strings.NewReader(text), "t.csv"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// endless is a text of one character.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestScanRefusesAnEndlessRow(t *testing.T) {
	query := table.Query{Columns: []*table.Column{{Names: []string{"a"}}}}
	for start, filler := range map[string]endless{"a,b\n1,2\n": 'x', "a,b\n1,2\n\"": '\n'} {
		rows := 0
		err := table.Scan(io.MultiReader(strings.NewReader(start), filler), "t.csv", query, func(table.Row) error {
			rows++
			return nil
		})
		if want := "t.csv: after line 2: a row is longer than the limit"; rows != 1 ||
			!strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %d rows and %v, want 1 and %q", rows, err, want)
		}
	}
}

func FuzzTable(f *testing.F) {
	for _, test := range texts {
		f.Add(test.content)
	}
	f.Fuzz(func(t *testing.T, content string) { describe(t, content, 0) })
}
