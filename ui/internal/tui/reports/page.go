package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// page lays out a report.
type page struct {
	styles *look.Styles
	figures
}

// lines has the pictures first, and the tables below them or, if there is room, beside them.
func (p page) lines(width int) look.Block {
	const pictureWidth, tableWidth, gutter = 58, 68, 4
	if width < pictureWidth+gutter+tableWidth {
		return append(append(p.pictures(width), ""), p.tables(width)...)
	}
	rest := min(width-pictureWidth-gutter, 96)
	left, right := p.pictures(pictureWidth), p.tables(rest)
	height := max(len(left), len(right))
	return look.Beside(left.Fit(look.Size{Width: pictureWidth + gutter, Height: height}), right.Fit(look.Size{Width: rest, Height: height}))
}

func (p page) pictures(width int) look.Block {
	return sections(p.backlog(width), p.decisions(width), p.money(width))
}

func (p page) tables(width int) look.Block {
	days := slices.Clone(p.Days)
	slices.Reverse(days)
	return sections(p.table("By rule", p.Rules, width), p.table("By reason", p.Reasons, width),
		p.table("By reviewer", p.Reviewers, width), p.table("By day", days, width))
}

func sections(blocks ...look.Block) (lines look.Block) {
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (p page) backlog(width int) look.Block {
	var all store.Sums
	count, most, moneyWidth := 0, 0, 0
	for _, band := range p.Backlog {
		count, most = count+band.Count, max(most, band.Count)
		moneyWidth = min(max(moneyWidth, look.Width(band.Money.String())), width/3)
		for _, money := range band.Money {
			all.Add(money.Amount, money.Currency)
		}
	}
	title := p.styles.Strong.Render("Waiting now")
	if count == 0 {
		return look.Block{title + "  " + p.styles.Faint.Render("nothing")}
	}
	lines := look.Block{title + "  " + view.Line(view.Count(count, "hold")+", "+all.String())}
	for _, band := range p.Backlog {
		label := p.styles.Faint.Render(look.Fit(band.Age, labelWidth)) + right(fmt.Sprint(band.Count), 5) + " "
		picture := p.styles.Held.Render(bar(band.Count, most, width-look.Width(label)-moneyWidth-2))
		lines = append(lines, look.Spread(label+picture, look.Cut(view.Line(band.Money.String()), moneyWidth), width))
	}
	return lines
}

const labelWidth = 10

func (p page) decisions(width int) look.Block {
	styles := p.styles
	title := styles.Strong.Render("Decided by people") + "  "
	if p.Reviewed == 0 {
		return look.Block{title + styles.Faint.Render("nothing in this period")}
	}
	lines := look.Block{title + view.Count(p.Reviewed, "hold")}
	add := func(label, format string, args ...any) {
		lines = append(lines, look.Hang(styles.Faint.Render(look.Fit(label, labelWidth)), styles.Plain, fmt.Sprintf(format, args...), width)...)
	}
	add("Wait", "median %s, 90th percentile %s", view.Span(p.MedianWait), view.Span(p.P90Wait))
	add("Unchanged", "%d%% accepted as proposed (%d of %d)", 100*p.Unchanged/p.Reviewed, p.Unchanged, p.Reviewed)
	for _, rate := range p.RubberStamps {
		add("Rule", "%s is nearly always approved: %d of %d", view.Line(string(rate.Rule)), rate.Unchanged, rate.Reviewed)
	}
	return lines
}

// measure is one of the sums that a tally has.
type measure struct {
	name string
	tone view.Tone
	of   func(guard.Tally) store.Cents
}

var measures = []measure{
	{"Proposed", view.Plain, func(t guard.Tally) store.Cents { return t.Proposed }},
	{"Paid", view.Good, func(t guard.Tally) store.Cents { return t.Paid }},
	{"Trimmed", view.Held, func(t guard.Tally) store.Cents { return t.Trimmed }},
	{"Refused", view.Blocked, func(t guard.Tally) store.Cents { return t.Refused }},
	{"Blocked", view.Faint, func(t guard.Tally) store.Cents { return t.Blocked }},
}

// money has each currency's totals, with a sparkline of the days. Each line has its own scale.
func (p page) money(width int) look.Block {
	const totalWidth = 12
	var currencies []store.Currency
	for _, t := range p.Days {
		currencies = append(currencies, t.Currency)
	}
	slices.Sort(currencies)
	var blocks []look.Block
	for _, currency := range slices.Compact(currencies) {
		first := p.firstDay()
		title := p.styles.Strong.Render("Money by day") + "  " + view.Line(string(currency)) + ", " + first.Format("2 Jan 2006") + " to today"
		lines := look.Block{title}
		for _, m := range measures {
			series, total := p.series(first, currency, m)
			lines = append(lines, p.styles.Faint.Render(look.Fit(m.name, labelWidth))+right(view.Line(currency.Format(total)), totalWidth)+"  "+
				p.styles.Tone(m.tone).Render(sparkline(series, width-labelWidth-totalWidth-2)))
		}
		blocks = append(blocks, lines)
	}
	return sections(blocks...)
}

func (p page) firstDay() time.Time {
	if first, err := time.Parse(time.DateOnly, p.Days[0].Key); err == nil && p.first.IsZero() {
		return first
	}
	return p.first
}

// series has a value for every day, including those on which nothing happened.
func (p page) series(first time.Time, currency store.Currency, m measure) (days []store.Cents, total store.Cents) {
	days = make([]store.Cents, max(int(p.today.Sub(first)/day), 0)+1)
	for _, t := range p.Days {
		if date, err := time.Parse(time.DateOnly, t.Key); err == nil && t.Currency == currency {
			days[min(max(int(date.Sub(first)/day), 0), len(days)-1)] += m.of(t)
			total += m.of(t)
		}
	}
	return days, total
}

// table leaves out its last columns before it would cut an amount.
func (p page) table(title string, tallies []guard.Tally, width int) look.Block {
	const leastKey = 14
	if len(tallies) == 0 {
		return nil
	}
	columns := [][]string{{"Count"}}
	for _, t := range tallies {
		columns[0] = append(columns[0], fmt.Sprint(t.Count))
	}
	for _, m := range measures {
		column := []string{m.name}
		for _, t := range tallies {
			cell := "·"
			if m.of(t) != 0 {
				cell = view.Line(t.Currency.Format(m.of(t)))
			}
			column = append(column, cell)
		}
		columns = append(columns, column)
	}
	cells := make([]string, len(tallies)+1)
	for _, column := range columns {
		widest := slices.MaxFunc(column, func(a, b string) int { return look.Width(a) - look.Width(b) })
		wide := 2 + look.Width(widest)
		if leastKey+look.Width(cells[0])+wide > width {
			break
		}
		for i, cell := range column {
			cells[i] += right(cell, wide)
		}
	}
	lines := look.Block{look.Spread(p.styles.Strong.Render(title), p.styles.Faint.Render(cells[0]), width)}
	for i, t := range tallies {
		lines = append(lines, look.Spread(view.Line(strings.ReplaceAll(t.Key, "_", " ")), cells[i+1], width))
	}
	return lines
}

func right(text string, width int) string { return look.Spaces(width-look.Width(text)) + text }
