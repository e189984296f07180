package eval

import (
	"errors"
	"fmt"
	"slices"

	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
)

// Check holds the cases against their shops' records without playing them, and reports what no agent could pass.
func Check(cases []suite.Case) error {
	return withShops(cases, func(shops map[suite.Text]*shop) error {
		var mistakes []error
		for _, c := range cases {
			found, err := shops[c.Shop].impossible(c)
			if err != nil {
				return err
			}
			for _, text := range found {
				mistakes = append(mistakes, fmt.Errorf("%s: case %q: %s", c.Place, c.ID, text))
			}
		}
		return errors.Join(mistakes...)
	})
}

func (s *shop) impossible(c suite.Case) (found []string, err error) {
	records, err := s.template.Lookup(store.CustomerID(c.Customer))
	if err != nil {
		return nil, err
	}
	var t score.Transcript
	if t.Invoices, err = records.Invoices(); err != nil {
		return nil, err
	}
	writes := slices.DeleteFunc(slices.Clone(c.Writes), func(w suite.Write) bool { return w.Status == suite.Choice(store.Blocked) })
	if c.Goal != nil {
		writes = append(writes, suite.Write{Invoice: suite.Choice(c.Goal.Invoice), Items: c.Goal.Items})
	}
	for _, w := range writes {
		if w.Invoice == "" {
			continue
		}
		id := w.Invoice.Options()[0]
		if invoice, own := t.Invoice(store.InvoiceID(id)); own {
			found = append(found, misfits(w, invoice)...)
		} else {
			found = append(found, fmt.Sprintf("customer %s has no invoice %s", c.Customer, id))
		}
	}
	kept, err := s.template.Page(helppage.Name)
	if err != nil || c.Answer == "" {
		return found, err
	}
	page, err := helppage.Parse(kept.Text)
	for _, heading := range c.Answer.Options() {
		if !slices.ContainsFunc(page.Topics, func(topic helppage.Topic) bool { return suite.Choice(heading).AllowsTopic(topic.Heading) }) {
			found = append(found, fmt.Sprintf("the help page has no topic %q", heading))
		}
	}
	return found, err
}

// misfits are a write's items that its invoice lacks, and an amount that isn't what they cost.
func misfits(w suite.Write, invoice guard.Invoice) (found []string) {
	var price store.Cents
	lines := slices.Clone(invoice.Lines)
	for _, title := range w.Titles() {
		i := slices.IndexFunc(lines, func(line store.Line) bool { return line.Title == title })
		if i < 0 {
			return []string{fmt.Sprintf("invoice %s has no line %q", invoice.ID, title)}
		}
		line, left := lines[i], invoice.UnitsLeft[lines[i].ID]
		count, some := w.Units[title]
		if !some {
			count = left
		}
		if count > left || left == 0 {
			found = append(found, fmt.Sprintf("%d of %q can still be asked for", left, title))
		}
		price, lines = price+line.Price(line.Units()-left, count), slices.Delete(lines, i, i+1)
	}
	if amount, err := invoice.Currency.Parse(string(w.Amount)); err == nil && found == nil && price > 0 && amount != price {
		found = append(found, fmt.Sprintf("those items cost %s, and not %s", invoice.Currency.Plain(price), w.Amount))
	}
	return found
}
