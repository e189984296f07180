// Package word puts a customer's records into plain words. Nothing here comes from a model.
package word

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"countersign/store"
)

// Count writes 1 invoice, or 2 invoices.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Join writes a, b and c, with the given last word.
func Join(items []string, last string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + last + " " + items[len(items)-1]
}

// Date writes a day as customers read it.
func Date(t time.Time) string { return t.Format("2 Jan 2006") }

// Item names a line: “So Cruel” by U2.
func Item(line store.Line) string {
	switch {
	case line.Kind != store.LineItem:
		return line.Title
	case line.Artist == "":
		return "“" + line.Title + "”"
	}
	return "“" + line.Title + "” by " + line.Artist
}

// Units names some units of a line: “Mug”, 3 × “Mug”, or 1 of 3 × “Mug”.
func Units(line store.Line, n int) string {
	switch {
	case line.Units() == 1:
		return Item(line)
	case n == line.Units():
		return fmt.Sprintf("%d × %s", n, Item(line))
	}
	return fmt.Sprintf("%d of %d × %s", n, line.Units(), Item(line))
}

// Items names a few lines, and counts the rest. An artist is named once for a run of their titles.
func Items(lines []store.Line, most int) string {
	var names []string
	shown := lines[:min(len(lines), most)]
	for i, line := range shown {
		if i+1 < len(shown) && shown[i+1].Artist == line.Artist {
			line.Artist = ""
		}
		names = append(names, Units(line, line.Units()))
	}
	if rest := len(lines) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("%d more", rest))
	}
	return Join(names, "and")
}

// List is a heading and a line for each item.
func List(heading string, items []string) string {
	return heading + "\n- " + strings.Join(items, "\n- ")
}

// Capital starts a text with a capital letter.
func Capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}
