// Package card draws a card, and has the dialogs that decide one. They write nothing: each ends in a decision, which
// the desk hands to the gate and a drill marks.
package card

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// Row draws all of one row of a card.
func Row(styles *look.Styles, row view.Row, width int) look.Block {
	switch row.Part {
	case view.Quote:
		return look.Paragraph(styles.Tone(row.Tone), row.Text, width)
	case view.Alert:
		mark := "! "
		if row.Tone == view.Blocked {
			mark = "✗ "
		}
		return look.Hang(styles.Tone(row.Tone).Bold(true).Render(mark), styles.Strong, sentence(row.Text), width)
	case view.Item:
		if room := width - 4 - look.Width(row.Aside); look.Width(row.Text) > room && room > 0 {
			lines := look.Hang("  ", styles.Tone(row.Tone), row.Text, room+2)
			lines[0] = look.Spread(lines[0], styles.Tone(row.Tone).Render(row.Aside), width)
			return lines
		}
		return look.Block{itemLine(styles, row, width)}
	}
	return styles.Rows(byPhrases(row, width-look.LabelWidth), width)
}

// itemLine draws an item on one line, and cuts a name that is too long for that.
func itemLine(styles *look.Styles, row view.Row, width int) string {
	title, about, _ := strings.Cut(view.Line(row.Text), " · ")
	if title = styles.Tone(row.Tone).Render(title); about != "" {
		title += styles.Faint.Render(" · " + about)
	}
	return look.Spread("  "+title, " "+styles.Tone(row.Tone).Render(row.Aside), width)
}

// byPhrases breaks a row between its phrases, where a line that is too long would be broken between words.
func byPhrases(row view.Row, width int) []view.Row {
	const dot = " · "
	phrases := strings.Split(row.Text, dot)
	row.Text = phrases[0]
	rows := []view.Row{row}
	for _, phrase := range phrases[1:] {
		if last := &rows[len(rows)-1]; look.Width(last.Text+dot+phrase) <= width {
			last.Text += dot + phrase
		} else {
			rows = append(rows, view.Row{Tone: row.Tone, Text: phrase})
		}
	}
	return rows
}

func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// The bands of a card, from the top.
const (
	quote = iota
	alerts
	items
	facts
	bandCount
)

var bandOf = map[view.Part]int{view.Quote: quote, view.Alert: alerts, view.Progress: alerts, view.Item: items, view.Fact: facts}

// bands draws a card's rows, each in its band.
func bands(rows []view.Row, draw func(view.Row) look.Block) (drawn [bandCount]look.Block) {
	for _, row := range rows {
		band := bandOf[row.Part]
		drawn[band] = append(drawn[band], draw(row)...)
	}
	return drawn
}

// Text is all of a card, with its details.
func Text(styles *look.Styles, face view.Card, width int) look.Block {
	drawn := bands(face.Rows, func(row view.Row) look.Block { return Row(styles, row, width) })
	lines := slices.Concat(drawn[quote], drawn[alerts])
	for _, band := range []look.Block{drawn[items], drawn[facts], styles.Rows(face.Details, width)} {
		if len(lines) > 0 && len(band) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, band...)
	}
	return lines
}

// share gives out a card's height. Each band gets a little before any gets much, so that a long quote or many warnings
// can never push the items off.
func share(drawn [bandCount]look.Block, height int) (got [bandCount]int, spare int) {
	const all = 1 << 30
	for _, turn := range []struct{ band, upTo int }{
		{alerts, 1}, {items, 2}, {quote, 1}, {alerts, 4}, {items, 3}, {quote, 2}, {facts, 3},
		{alerts, all}, {facts, 5}, {items, 6}, {facts, all}, {items, all}, {quote, all},
	} {
		more := max(min(turn.upTo, len(drawn[turn.band]))-got[turn.band], 0)
		more = min(more, height)
		got[turn.band], height = got[turn.band]+more, height-more
	}
	return got, height
}

// fit puts a card into a pane of this size. A band that is cut says so, and the foot counts the hidden lines.
func fit(styles *look.Styles, face view.Card, size look.Size) (pane look.Pane, hidden int) {
	room, listed := size.Inner(), 0
	drawn := bands(face.Rows, func(row view.Row) look.Block {
		if row.Part != view.Item {
			return Row(styles, row, room.Width)
		}
		if listed++; listed > room.Height { // it can't show, and there may be thousands
			return look.Block{""}
		}
		return look.Block{itemLine(styles, row, room.Width)}
	})
	got, spare := share(drawn, room.Height)
	pane = look.Pane{Title: styles.Strong.Render(face.Title), Aside: styles.Tone(face.Tone).Render(view.Line(face.Standing))}
	for band, lines := range drawn {
		shown, cut := lines[:got[band]], len(lines)-got[band]
		if last := len(shown) - 1; cut > 0 && last > 0 && band == items {
			shown[last] = styles.Faint.Render(fmt.Sprintf("  and %d more items", cut+1))
		} else if cut > 0 && last >= 0 && band != facts {
			shown[last] = look.Cut(shown[last]+" …", room.Width)
		}
		if band >= items && len(shown) > 0 && len(pane.Body) > 0 && spare > 0 {
			pane.Body, spare = append(pane.Body, ""), spare-1
		}
		pane.Body, hidden = append(pane.Body, shown...), hidden+cut
	}
	if hidden > 0 {
		pane.Foot = view.Count(hidden, "more line")
	}
	return pane, hidden
}
