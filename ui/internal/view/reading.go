package view

import (
	"fmt"
	"strings"
	"time"

	"countersign/store"
)

// Byline says who took a turn: smollm2:1.7b · 1.1 s · read by words and model.
func Byline(reply store.Message, took time.Duration) string {
	return strings.TrimSuffix(Line(reply.Model)+" · "+Took(took)+" · "+Readers(reply.Reading), " · ")
}

// Readers says who read a message, and who wasn't ready to. It is empty for a script or a tool loop.
func Readers(reading store.Reading) string {
	var parts []string
	if reading.ReadBy != nil {
		parts = append(parts, "read by "+readerList(reading.ReadBy))
	}
	if reading.Warming != nil {
		parts = append(parts, readerList(reading.Warming)+" still warming")
	}
	return strings.Join(parts, "; ")
}

func readerList(readers []store.ReaderName) (list string) {
	for i, name := range readers {
		switch {
		case i == 0:
		case i == len(readers)-1:
			list += " and "
		default:
			list += ", "
		}
		list += string(name)
	}
	return list
}

// Took is a turn's time: 12 ms, or 1.4 s.
func Took(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
