package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"iter"

	"github.com/xuri/excelize/v2"
)

const (
	maxWorkbookBytes = 512 << 20  // unpacked
	maxSheetCells    = 50_000_000 // with the empty ones, which cost a workbook no bytes
)

func sheets(content []byte, name string) (grids []grid, err error) {
	if err := checkArchive(content); err != nil {
		return nil, err
	}
	defer contain(func(cause error) { err = cause })
	// With equal limits nothing is unpacked to temporary files, so there is nothing to close.
	book, err := excelize.OpenReader(bytes.NewReader(content),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes})
	if err != nil {
		return nil, damaged(err)
	}
	for _, sheet := range book.GetSheetList() {
		grids = append(grids, grid{place: fmt.Sprintf("%s, sheet %s", name, sheet),
			sheet: sheet, records: sheetRecords(book, sheet)})
	}
	if grids == nil {
		return nil, errors.New("this archive is no xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	return grids, nil
}

// checkArchive refuses an oversized workbook before any of it is unpacked.
func checkArchive(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return damaged(err)
	}
	room := uint64(maxWorkbookBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return fmt.Errorf("the workbook unpacks to more than the limit of %d MiB; save the sheets that matter as CSV", maxWorkbookBytes>>20)
		}
		room -= part.UncompressedSize64
	}
	return nil
}

func sheetRecords(book *excelize.File, sheet string) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		defer contain(func(cause error) { yield(record{}, cause) })
		rows, err := book.Rows(sheet)
		for number, seen := 1, 0; err == nil && rows.Next(); number++ {
			var cells []string
			cells, err = rows.Columns()
			seen += len(cells)
			if seen > maxSheetCells {
				yield(record{}, fmt.Errorf("the sheet has more than the limit of %d cells", maxSheetCells))
				return
			}
			if err == nil && !yield(record{number, cells}, nil) {
				return
			}
		}
		if err == nil {
			err = rows.Error()
		}
		if err != nil {
			yield(record{}, damaged(err))
		}
	}
}

// contain turns a panic into an error: excelize trusts some of the indexes in a workbook.
func contain(fail func(error)) {
	if cause := recover(); cause != nil {
		fail(damaged(fmt.Errorf("%v", cause)))
	}
}

func damaged(err error) error { return fmt.Errorf("the workbook is damaged or cut off: %w", err) }
