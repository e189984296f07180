//go:build linux

package ui_test

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store/pgtest"
)

// ordersFile writes a plain table of orders, whose customers are numbered from 0 to a tenth of its lines.
func ordersFile(b *testing.B, lines, perOrder int) string {
	file := must(os.Create(filepath.Join(b.TempDir(), "orders.csv")))
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "customer_id,customer_name,invoice_id,date,item,quantity,unit_price,currency")
	for i := range lines {
		order := i / perOrder
		fmt.Fprintf(out, "%[1]d,Customer %[1]d,%d,2025-03-%02d,Item %d,2,%d.99,USD\n", order*7919%(lines/10), order, 1+order%28, i%5000, i%40)
	}
	must(0, cmp.Or(out.Flush(), file.Close()))
	return file.Name()
}

func BenchmarkImport(b *testing.B) {
	for _, perOrder := range []int{3, 1} {
		b.Run(fmt.Sprint(perOrder, "-lines-an-order"), func(b *testing.B) {
			importing := func(lines int, peak *float64) func() time.Duration {
				file := ordersFile(b, lines, perOrder)
				return func() time.Duration {
					return timed(func() { *peak = runWatched(binary(b, b.TempDir(), "import", file), 20*time.Millisecond, func() {}) })
				}
			}
			var peak float64
			compare(b, 1, "million tenth", importing(1_000_000, &peak), importing(100_000, new(float64)))
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

// The second import is of the same file, as most of a daily export is.
func BenchmarkWriteDuringAnImport(b *testing.B) {
	measure := func(b *testing.B, data string) {
		keys := b.TempDir()
		importing := func(file string) *exec.Cmd { return binary(b, data, "import", file, "--key-dir", keys) }
		must(importing(ordersFile(b, 3000, 3)).Output())
		file, write := ordersFile(b, 1_000_000, 3), decidingAt(must(guard.Open(guard.Config{Dir: data, KeyDir: keys})), 299)
		b.ReportMetric(0, "ns/op")
		for _, name := range []string{"new", "again"} {
			start := time.Now()
			slowest, _ := writingDuring(importing(file), write)
			b.ReportMetric(time.Since(start).Seconds(), name+"-s")
			b.ReportMetric(ms(slowest), name+"-slowest-write-ms")
		}
	}
	b.Run("file", func(b *testing.B) { measure(b, b.TempDir()) })
	b.Run("postgres", func(b *testing.B) { measure(b, pgtest.Start(b).URL) })
}
