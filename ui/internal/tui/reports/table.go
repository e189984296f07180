package reports

import (
	"fmt"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// table lays out a header and its rows, each a name and then figures. It leaves out its last columns, and says so, before
// it would cut a figure.
func (p page) table(rows [][]string, width int) look.Block {
	const leastName = 14
	if len(rows) < 2 {
		return nil
	}
	figures, shown := make([]string, len(rows)), 1
	for ; shown < len(rows[0]); shown++ {
		wide := 0
		for _, row := range rows {
			wide = max(wide, 2+look.Width(row[shown]))
		}
		if leastName+look.Width(figures[0])+wide > width {
			break
		}
		for i, row := range rows {
			figures[i] += right(row[shown], wide)
		}
	}
	lines := look.Block{look.Spread(p.styles.Strong.Render(rows[0][0]), p.styles.Faint.Render(figures[0]), width)}
	for i, row := range rows[1:] {
		lines = append(lines, look.Spread(view.Line(row[0]), figures[i+1], width))
	}
	if hidden := rows[0][shown:]; len(hidden) > 0 {
		lines = append(lines, look.Paragraph(p.styles.Faint, "`console report` also has "+strings.Join(hidden, ", ")+".", width)...)
	}
	return lines
}

func (p page) amount(amount store.Cents) string {
	if amount == 0 {
		return "·"
	}
	return view.Line(p.currency.Format(amount))
}

func (p page) tallies(title string, tallies []guard.Tally, width int) look.Block {
	rows := [][]string{{title, "Count", "Proposed", "Paid", "Trimmed", "Refused", "Blocked"}}
	for _, t := range tallies {
		rows = append(rows, []string{
			view.Words(t.Key), fmt.Sprint(t.Count), p.amount(t.Proposed), p.amount(t.Paid), p.amount(t.Trimmed), p.amount(t.Refused), p.amount(t.Blocked),
		})
	}
	return p.table(rows, width)
}

func (p page) products(width int) look.Block {
	r := p.refunding()
	rows := [][]string{{"Refunds by product", "Sold", "Back", "Refunded", "Of its sales"}}
	for _, product := range r.Products {
		rows = append(rows, []string{
			view.Product(product), fmt.Sprint(product.UnitsSold), fmt.Sprint(product.UnitsBack), p.amount(product.Refunded),
			view.Rate(product.Refunded, product.Sold),
		})
	}
	lines := p.table(rows, width)
	if slices.ContainsFunc(r.Products, func(product guard.ProductRefunds) bool { return product.Refunded > product.Sold }) {
		lines = append(lines, look.Paragraph(p.styles.Faint, "Some of what came back was sold before this period.", width)...)
	}
	if r.MoreProducts > 0 {
		lines = append(lines, p.styles.Faint.Render("Less came back of "+view.Count(r.MoreProducts, "more product")+"."))
	}
	return lines
}

func (p page) reasons(width int) look.Block {
	r := p.refunding()
	rows := [][]string{{"Refunds by reason", "Count", "Refunded", "Of all sales"}}
	for _, reason := range r.Reasons {
		rows = append(rows, []string{view.Words(reason.Reason), fmt.Sprint(reason.Refunds), p.amount(reason.Refunded), view.Rate(reason.Refunded, r.Sold)})
	}
	return p.table(rows, width)
}

func right(text string, width int) string { return look.Spaces(width-look.Width(text)) + text }
