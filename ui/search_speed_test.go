//go:build linux

package ui_test

import (
	"testing"
	"time"
)

// running times a command, which must print something.
func running(b *testing.B, dir string, args ...string) func() time.Duration {
	return func() time.Duration {
		cmd := binary(b, dir, args...)
		return timed(func() {
			if len(must(cmd.Output())) == 0 {
				b.Fatalf("%v printed nothing", args)
			}
		})
	}
}

func BenchmarkFind(b *testing.B) {
	compare(b, 31, "name order demo",
		running(b, big(b), "find", "Customer 452"), running(b, big(b), "find", "4521a"), running(b, demoStore(b), "find", "maren"))
}

func BenchmarkReport(b *testing.B) {
	compare(b, 31, "big demo", running(b, big(b), "report"), running(b, demoStore(b), "report"))
}

func BenchmarkTrailSearch(b *testing.B) {
	log := func(args ...string) func() time.Duration {
		return running(b, big(b), append([]string{"audit", "log"}, args...)...)
	}
	compare(b, 31, "customer order action", log("--customer", "4521"), log("--order", "4521a"), log("H-45002"))
}
