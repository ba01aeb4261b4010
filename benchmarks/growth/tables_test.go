package growth_test

import (
	"archive/tar"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/vmpack/vmpack/internal/testkit"
)

const (
	vmsPerHost      = 25
	hostsPerCluster = 32
	daySamples      = 288
)

// joined fills a format n times with the values of an item, between separators.
func joined(n int, separator, format string, item func(i int, random *rand.Rand) []any) string {
	return strings.Join(slices.Collect(listed(n,
		func(i int, random *rand.Rand) string { return fmt.Sprintf(format, item(i, random)...) })), separator)
}

func rvtools(_ testing.TB, vms int) []string {
	hosts := vms / vmsPerHost
	return []string{
		"Host,Cluster,Speed,# Cores,CPU usage %,# Memory\n" +
			joined(hosts, "\n", "esx%d,c%d,2400,32,%d,524288", func(h int, r *rand.Rand) []any {
				return []any{h, h / hostsPerCluster, 10 + r.IntN(40)}
			}),
		"VM,Powerstate,Template,CPUs,Memory,Host\n" +
			joined(vms, "\n", "vm%d,poweredOn,False,%d,%d,esx%d", func(v int, r *rand.Rand) []any {
				return []any{v, 1 << r.IntN(4), 2048 << r.IntN(4), v % hosts}
			}),
	}
}

func plainTables(tb testing.TB, vms int) []string {
	tables := rvtools(tb, vms)
	return []string{strings.ReplaceAll(tables[0], "# ", ""), tables[1]}
}

func workbook(tb testing.TB, vms int) []string {
	book, tables := excelize.NewFile(), rvtools(tb, vms)
	for i, name := range []string{"vHost", "vInfo"} {
		rows, err := csv.NewReader(strings.NewReader(tables[i])).ReadAll()
		testkit.Check(tb, err)
		_, err = book.NewSheet(name)
		testkit.Check(tb, err)
		sheet, err := book.NewStreamWriter(name)
		testkit.Check(tb, err)
		for row, texts := range rows {
			var cells []any
			for _, text := range texts {
				cells = append(cells, text)
			}
			testkit.Check(tb, sheet.SetRow("A"+strconv.Itoa(row+1), cells))
		}
		testkit.Check(tb, sheet.Flush())
	}
	var text strings.Builder
	testkit.Check(tb, book.Write(&text))
	return []string{text.String()}
}

func proxmox(_ testing.TB, vms int) []string {
	const node = `{"type": "node", "node": "pve%d", "status": "online", "maxcpu": 64, "maxmem": 549755813888, "cpu": 0.3}`
	const guest = `{"type": "qemu", "vmid": %d, "name": "vm%[1]d", "node": "pve%d", "status": "running", "maxcpu": %d, "maxmem": %d, "cpu": %.3f}`
	hosts := vms / vmsPerHost
	return []string{"[" + joined(hosts, ",\n", node, func(h int, _ *rand.Rand) []any { return []any{h} }) + ",\n" +
		joined(vms, ",\n", guest, func(v int, r *rand.Rand) []any {
			return []any{v, v % hosts, 1 << r.IntN(4), 2 << 30 << r.IntN(4), r.Float64() / 3}
		}) + "]"}
}

func samples(_ testing.TB, n int) []string {
	const steps = 50
	return []string{"vm,step,cpu\n" + joined(n, "\n", "vm%d,%d,%d", func(i int, r *rand.Rand) []any {
		return []any{i / steps, i % steps, r.IntN(100)}
	})}
}

func planetLab(tb testing.TB, n int) []string {
	var text strings.Builder
	archive := tar.NewWriter(&text)
	trace := joined(daySamples, "\n", "%d", func(_ int, r *rand.Rand) []any { return []any{r.IntN(100)} })
	for v := range max(1, n/daySamples) {
		testkit.Check(tb, archive.WriteHeader(&tar.Header{Name: "day/" + vmID(v), Size: int64(len(trace))}))
		_, err := io.WriteString(archive, trace)
		testkit.Check(tb, err)
	}
	testkit.Check(tb, archive.Close())
	return []string{text.String()}
}

func tasks(_ testing.TB, n int) []string {
	return []string{
		`{"hosts": [{"id": "h", "capacity": {"cpu": 8}}], "vms": [{"id": "v", "demand": {"cpu": 8}}]}`,
		"id,arrival,length,deadline\n" + joined(n, "\n", "job%d,%[1]d,%d,%d", func(i int, r *rand.Rand) []any {
			return []any{i, 1 + r.IntN(99), i + 60}
		}),
	}
}

func threeSizes(_ int, r *rand.Rand) []any {
	return []any{1 + r.IntN(99), 1 + r.IntN(99), 1 + r.IntN(99)}
}

func vbp(_ testing.TB, vms int) []string {
	return []string{fmt.Sprintf("3\n500 500 500\n%d\n", vms) + joined(vms, "\n", "%d %d %d 1", threeSizes)}
}

func vmp(_ testing.TB, vms int) []string {
	return []string{fmt.Sprintf("name\n%d\n500\n500\n%[1]d\n", vms) + joined(vms, "\n", "%d %d %d", threeSizes)}
}

func cloudBalancing(_ testing.TB, vms int) []string {
	const computer = `{"cpuPower": 4%d, "memory": 4%d, "networkBandwidth": 4%d, "cost": 100}`
	const process = `{"requiredCpuPower": %d, "requiredMemory": %d, "requiredNetworkBandwidth": %d}`
	return []string{`{"computerList": [` + joined(vms/3, ",\n", computer, threeSizes) +
		`], "processList": [` + joined(vms, ",\n", process, threeSizes) + "]}"}
}

// pairs is an instance whose program has about n variables.
func pairs(_ testing.TB, n int) []string {
	return []string{fmt.Sprintf(`{"hosts": [{"id": "h", "count": %d, "capacity": {"cpu": 8, "mem": 9}}], "vms": [{"id": "v", "count": %[1]d, "demand": {"cpu": 3, "mem": 2}}]}`,
		int(math.Sqrt(float64(n))))}
}

func pastRuns(_ testing.TB, n int) []string {
	return []string{"node,cores,length,seconds\n" + joined(n, "\n", "n%d,%d,%d,%.3f", func(_ int, r *rand.Rand) []any {
		node, length := r.IntN(10+n/100), 1+r.IntN(999)
		return []any{node, 1 + node%16, length, float64(length) / float64(1+node%16) * (1 + r.Float64()/5)}
	})}
}

// sweepRows has ten seeds of ten algorithms on each instance.
func sweepRows(_ testing.TB, n int) []string {
	return []string{"instance,group,algorithm,seed,status,total,lower_bound,seconds\n" +
		joined(n, "\n", "i%d,g%d,a%d,%d,feasible,%d.5,100,0.25", func(i int, r *rand.Rand) []any {
			return []any{i / 100, i / 100 % 10, i / 10 % 10, i % 10, 100 + r.IntN(100)}
		})}
}
