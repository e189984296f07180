package reports

import (
	"fmt"
	"slices"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// page lays out a report in one currency.
type page struct {
	styles *look.Styles
	figures
	currency store.Currency
}

func newPage(styles *look.Styles, f figures, currency store.Currency) page {
	f.Report = view.InCurrency(f.Report, currency)
	return page{styles, f, currency}
}

// lines has the headlines and pictures first, and the tables below them or, if there is room, beside them.
func (p page) lines(width int) look.Block {
	const pictureWidth, tableWidth, gutter = 58, 68, 4
	if width < pictureWidth+gutter+tableWidth {
		return sections(p.headlines(width), p.backlog(width), p.products(width), p.reasons(width), p.paid(width), p.decisions(width))
	}
	rest := min(width-pictureWidth-gutter, 96)
	left := sections(p.headlines(pictureWidth), p.backlog(pictureWidth), p.paid(pictureWidth))
	right := sections(p.products(rest), p.reasons(rest), p.decisions(rest))
	height := max(len(left), len(right))
	return look.Beside(left.Fit(look.Size{Width: pictureWidth + gutter, Height: height}), right.Fit(look.Size{Width: rest, Height: height}))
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

func (p page) refunding() guard.Refunding {
	if len(p.Refunding) == 0 {
		return guard.Refunding{Currency: p.currency}
	}
	return p.Refunding[0]
}

const labelWidth = 10

func (p page) headlines(width int) (lines look.Block) {
	add := func(label, format string, args ...any) {
		lines = append(lines, look.Hang(p.styles.Strong.Render(look.Fit(label, labelWidth)), p.styles.Plain, fmt.Sprintf(format, args...), width)...)
	}
	add("Refunds", "%s", view.RefundRate(p.refunding()))
	if p.Conversations > 0 {
		add("Chats", "%s", view.Alone(p.Report))
	}
	if p.Reviewed == 0 {
		add("People", "They decided nothing in this period.")
		return lines
	}
	add("People", "They decided %s, and accepted %s as proposed.", view.Count(p.Reviewed, "hold"), view.Rate(p.Unchanged, p.Reviewed))
	add("Wait", "The median was %s, and nine in ten took at most %s.", view.Span(p.MedianWait), view.Span(p.P90Wait))
	for _, rate := range p.RubberStamps {
		add("Rule", "%s is nearly always approved: %d of %d.", view.Line(string(rate.Rule)), rate.Unchanged, rate.Reviewed)
	}
	return lines
}

func (p page) backlog(width int) look.Block {
	const countWidth = 6
	count, most, moneyWidth := 0, 0, len("In XXX")
	for _, band := range p.Backlog {
		count, most = count+band.Count, max(most, band.Count)
		moneyWidth = max(moneyWidth, look.Width(band.Money.String()))
	}
	title := p.styles.Strong.Render(look.Fit("Waiting", labelWidth))
	if count == 0 {
		return look.Block{title + "Nothing, now."}
	}
	lines := look.Block{look.Spread(title+p.styles.Faint.Render(right("Holds", countWidth)), p.styles.Faint.Render("In "+view.Line(p.currency.Code())), width)}
	for _, band := range p.Backlog {
		label := look.Fit(band.Age, labelWidth) + right(fmt.Sprint(band.Count), countWidth) + " "
		picture := p.styles.Held.Render(bar(band.Count, most, width-look.Width(label)-moneyWidth-2))
		lines = append(lines, look.Spread(label+picture, view.Line(band.Money.String()), width))
	}
	return lines
}

// paid is a chart of what the gate paid on each day, including those on which it paid nothing.
func (p page) paid(width int) look.Block {
	first := p.first
	if first.IsZero() && len(p.Days) > 0 {
		first, _ = time.Parse(time.DateOnly, p.Days[0].Key) // the gate wrote it
	}
	if first.IsZero() || !first.Before(p.today) {
		return nil
	}
	c := chart{p.styles, p.currency, first, make([]store.Cents, int(p.today.Sub(first)/day)+1)}
	var total store.Cents
	for _, t := range p.Days {
		if date, err := time.Parse(time.DateOnly, t.Key); err == nil {
			c.days[min(max(int(date.Sub(first)/day), 0), len(c.days)-1)] += t.Paid
			total += t.Paid
		}
	}
	if total == 0 {
		return nil
	}
	lines, span := c.draw(width)
	title := p.styles.Strong.Render("Paid or owed") + " " + view.Line(p.currency.Format(total))
	return append(look.Block{look.Spread(title, p.styles.Faint.Render("a column is "+view.Count(span, "day")), width)}, lines...)
}

func (p page) decisions(width int) look.Block {
	days := slices.Clone(p.Days)
	slices.Reverse(days)
	return sections(p.tallies("By rule", p.Rules, width), p.tallies("By reason", p.Reasons, width),
		p.tallies("By reviewer", p.Reviewers, width), p.tallies("By day", days, width))
}
