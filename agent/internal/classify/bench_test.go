package classify

import (
	"strings"
	"testing"

	"countersign/fixtures"
)

func BenchmarkLearn(b *testing.B) {
	for b.Loop() {
		if _, err := learn(fixtures.Phrases()); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const message = "Hi, pleese refnud So Cruel from my last order, it won't play. And how much did I spend in 2025? "
	c := Builtin()
	for name, text := range map[string]string{"usual": message, "longest": strings.Repeat(message, 4000/len(message))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.Read(text)
			}
		})
	}
}
