package formats_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/formats"
)

var samples = []struct{ file, text, want string }{
	{
		"dir/own.json",
		`{"hosts": [{"id": "hôte", "capacity": {"cpu": 4}}],` + "\n" +
			`"vms": [{"id": "computerList", "demand": {"cpu": 1}}]}`,
		"own [cpu] hôte[4]$0 computerList[1]",
	},
	{
		"items.v2.VBP",
		"2\n10 20\n3\n1 0 2\n9 9 0\n3 4 1\n",
		"items.v2 [r1 r2] host-1[10 20]$0 host-2[10 20]$0 host-3[10 20]$0 vm-1[1 0] vm-2[1 0] vm-3[3 4]",
	},
	{
		"c.vmp",
		"C2\n2,1\n16,32\n32,128\n\n2\n6 26 2\n3 15 10\n",
		"c [cpu mem] host-1[16 32]$0 host-2[16 32]$0 host-3[32 128]$0 vm-1[6 26] vm-2[3 15]",
	},
	{
		"stdin",
		`{"id": 0, "processList": [{"id": 5, "requiredCpuPower": 1, "requiredMemory": 2, "requiredNetworkBandwidth": 3, "computer": null}],
		"computerList": [{"cost": 7, "id": 0, "cpuPower": 4, "memory": 5, "networkBandwidth": 6}], "score": null}`,
		"stdin [cpu mem net] host-1[4 5 6]$7 vm-1[1 2 3]",
	},
}

func describe(in *instance.Instance) string {
	var resources []string
	for _, resource := range in.Resources {
		resources = append(resources, resource.Name)
	}
	text := fmt.Sprint(in.Name, " ", resources)
	for h, host := range in.Hosts {
		text += fmt.Sprintf(" %s%v$%g", host.ID, in.TypeOf(int32(h)).Capacity, in.TypeOf(int32(h)).Cost)
	}
	for v, vm := range in.VMs {
		var demand []float64
		for r := range in.Resources {
			demand = append(demand, in.Amount(int32(v), r))
		}
		text += fmt.Sprint(" ", vm.ID, demand)
	}
	return text
}

func gzipped(text string) string {
	var archive strings.Builder
	w := gzip.NewWriter(&archive)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return archive.String()
}

func zstandard(text string) string { return string(zstd.EncodeTo(nil, []byte(text))) }

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestReadEveryFormatInEveryEncoding(t *testing.T) {
	for _, sample := range samples {
		variants := [][2]string{
			{"", sample.text},
			{"", "\ufeff" + strings.ReplaceAll(sample.text, "\n", "\r\n")},
			{"", utf16(sample.text)},
			{"", gzipped(sample.text)},
			{".gz", gzipped(utf16(sample.text))},
			{".zst", zstandard(sample.text)},
		}
		for i, variant := range variants {
			in, err := formats.Read(strings.NewReader(variant[1]), sample.file+variant[0])
			if err != nil {
				t.Errorf("variant %d: %v", i, err)
			} else if diff := cmp.Diff(sample.want, describe(in)); diff != "" {
				t.Errorf("%s, variant %d:\n%s", sample.file, i, diff)
			}
		}
	}
}

func TestReadErrors(t *testing.T) {
	cut := func(archive string) string { return archive[:len(archive)-3] }
	tests := []struct{ file, text, want string }{
		{"a.json", "", "a.json: the input is empty"},
		{"a.json", "\x1f\x8b", "a.json: the gzip archive is broken or cut off"},
		{"a.json", cut(gzipped(samples[0].text)), "the gzip archive is broken or cut off"},
		{"a.json", cut(zstandard(samples[0].text)), "the zstd archive is broken or cut off"},
		{"a.vbp", cut(gzipped(samples[1].text)), "the gzip archive is broken or cut off"},
		{"a.json", zstandard(strings.Repeat(" ", 8<<20)), "longer than the limit"},
		{"a.json", `{"computerList": [{"cpuPower": 1}]}`, `a.json:1:33: computerList[0]: field "memory" is missing`},
		{"a.json", `{"computerList": []}`, `field "processList" is missing`},
		{"a.vbp", "", "a.vbp:1: the file ends before the number of dimensions"},
		{"a.vbp", "1\n10\n1\n-3 1", "a.vbp:4: an item's size is negative: -3"},
		{"a.vbp", "1\n10\n1\n0.5 1", `a.vbp:4: expected an item's size as a whole number, found "0.5"`},
		{"a.vbp", "1\n1,000\n0", `a.vbp:2: expected a capacity as a whole number, found "1,000"`},
		{"a.vbp", "1\n10\n2\n3 1", "the file ends before an item's size"},
		{"a.vbp", "1\n10\n1\n3 1\n4 1", "a.vbp:5: more text follows the 1 items that the file announces"},
		{"a.vbp", "999", "the number of dimensions is 999, more than the limit of 256"},
		{"a.vbp", "1 10 2 3 9000000 3 9000000", "more than the limit of 10000000 items"},
		{"a.vbp", strings.Repeat("1", 1<<17), "the next line is longer than the limit of 64 KiB"},
		{"a.vmp", "x\n1,1\n8\n8,8\n0", "a.vmp:3: expected the cpu capacity of 2 host types, found 1 values"},
		{"a.vmp", "x\n1\n8\n8\n1\n4", "a.vmp:6: the line ends before a VM's memory"},
		{"a.vmp", "x\n1\n8\n8\n2\n4 4 1", "the file ends before the last of its VMs"},
		{"a.vmp", "x\n99999999999999999999\n8\n8\n0", "more than the limit of 10000000"},
	}
	for _, test := range tests {
		if _, err := formats.Read(strings.NewReader(test.text), test.file); err == nil ||
			!strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestLoad(t *testing.T) {
	if in, err := formats.Load("../../instances/small.json"); err != nil || in.Name != "small" {
		t.Errorf("got %v, %v", in, err)
	}
	if _, err := formats.Load("missing.json"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want %v", err, fs.ErrNotExist)
	}
}

func FuzzRead(f *testing.F) {
	for i, sample := range samples {
		f.Add(uint(i), []byte(sample.text))
	}
	f.Add(uint(1), []byte(gzipped(samples[1].text)))
	f.Add(uint(2), []byte(zstandard(utf16(samples[2].text))))
	f.Fuzz(func(t *testing.T, format uint, content []byte) {
		file := samples[format%uint(len(samples))].file
		in, err := formats.Read(bytes.NewReader(content), file)
		switch {
		case err != nil && !strings.HasPrefix(err.Error(), file+":"):
			t.Errorf("the error does not name the file: %v", err)
		case err == nil && len(in.Demands) != len(in.VMs)*len(in.Resources):
			t.Errorf("%d demands for %d VMs and %d resources", len(in.Demands), len(in.VMs), len(in.Resources))
		}
	})
}
