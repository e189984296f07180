// Package view puts records into words and JSON, the same for every door. All text that leaves it is safe for a terminal.
package view

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Text makes outside text harmless: whatever could move the cursor, restyle the screen, reorder or hide what is beside
// it is dropped or made visible. Line breaks stay.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case r == '\t', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.Is(unicode.Cc, r):
			return unicode.ReplacementChar
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point, skinTones):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// skinTones are dropped like the joiners between emoji, since terminals disagree on how wide the result is.
var skinTones = &unicode.RangeTable{R32: []unicode.Range32{{Lo: 0x1f3fb, Hi: 0x1f3ff, Stride: 1}}}

// Line is Text on one line, so that it can't pass for another row of a card or a list.
func Line(text string) string { return strings.Join(strings.Fields(Text(text)), " ") }

// Cell is Line for CSV: a spreadsheet shows it as text instead of running it as a formula.
func Cell(text string) string {
	if text = Line(text); text != "" && strings.ContainsRune("=+-@", rune(text[0])) {
		return "'" + text
	}
	return text
}

// Count writes 1 hold, or 2 holds.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Span writes a length of time in its largest unit or two: 40s, 12m, 3h 20m, 5d.
func Span(d time.Duration) string {
	minutes := int(d.Abs().Minutes())
	switch hours := minutes / 60; {
	case hours >= 48:
		return fmt.Sprintf("%dd", hours/24)
	case hours >= 10 || hours > 0 && minutes%60 == 0:
		return fmt.Sprintf("%dh", hours)
	case hours > 0:
		return fmt.Sprintf("%dh %dm", hours, minutes%60)
	case minutes == 0:
		return fmt.Sprintf("%ds", int(d.Abs().Seconds()))
	}
	return fmt.Sprintf("%dm", minutes)
}

// Due says how long is left, or how late it is.
func Due(due, now time.Time) string {
	if now.After(due) {
		return Span(now.Sub(due)) + " overdue"
	}
	return "due in " + Span(due.Sub(now))
}

// Ago writes how many days back a moment is: today, yesterday, 3 days ago.
func Ago(t, now time.Time) string {
	switch days := int(now.Sub(t).Hours() / 24); {
	case days < 1:
		return "today"
	case days == 1:
		return "yesterday"
	default:
		return fmt.Sprint(days, " days ago")
	}
}

// Words writes a code such as fee_waiver as people do.
func Words[T ~string](code T) string { return strings.ReplaceAll(string(code), "_", " ") }

// Time writes a moment in the user's time zone.
func Time(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Tone is what a piece of text means, for a door that has colours. The words always say it too.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Faint
	Good
	Held
	Blocked
)

// Row is a labelled line. An empty label continues the row above.
type Row struct {
	Label, Text string
	Tone        Tone
	// Part is its place on a card. Aside follows an item's text, at the right.
	Part  Part
	Aside string
}

// Part is a place on a card.
type Part int

// The parts. A card has its quote first, then alerts and progress, then items, and facts last.
const (
	Fact Part = iota
	Quote
	Alert
	Progress
	Item
)

// rows builds a list of rows, leaving out those with nothing to say.
type rows []Row

func (r *rows) add(label string, tone Tone, format string, args ...any) {
	r.put(Fact, label, tone, format, args...)
}

func (r *rows) put(part Part, label string, tone Tone, format string, args ...any) {
	if text := Line(fmt.Sprintf(format, args...)); text != "" {
		*r = append(*r, Row{Label: label, Text: text, Tone: tone, Part: part})
	}
}

// dotted joins the phrases that aren't empty.
func dotted(phrases ...string) string { return join(phrases, " · ") }

// labelled is a value after its name, or nothing if there is no value.
func labelled[T ~string](name string, value T) string {
	if value == "" {
		return ""
	}
	return name + " " + string(value)
}

func join[T ~string](items []T, separator string) string {
	texts := make([]string, 0, len(items))
	for _, item := range items {
		if item != "" {
			texts = append(texts, string(item))
		}
	}
	return strings.Join(texts, separator)
}
