package planner

import (
	"slices"
	"strings"

	"countersign/agent/internal/replycheck"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/guard"
	"countersign/store"
)

// check holds the model's words against the store. The whole of them is checked each time, since a claim can span
// sentences.
func (t *Turn) check(latest string) (problems []string, err error) {
	offPolicy, err := t.inner.Wrote(latest)
	if err != nil {
		return nil, err
	}
	if offPolicy {
		problems = append(problems, "off_policy_promise")
	}
	if len(t.written) > guard.MaxMessage {
		return append(problems, "too_long"), nil
	}
	written := guard.Redact(t.written)
	// Part of a card number may be on screen already, so the rest is kept back.
	if !strings.HasSuffix(written, guard.Redact(latest)) {
		problems = append(problems, "card_number")
	}
	books, err := t.books(written)
	for _, problem := range replycheck.Check(written, books) {
		problems = append(problems, string(problem))
	}
	// Words that the check can't read may be good news that isn't true.
	if !replycheck.Readable(written) && slices.ContainsFunc(t.atIssue(t.requests), open) {
		problems = append(problems, "unchecked_language")
	}
	return problems, err
}

// books is what the reply may state. An amount must have come from the records in this conversation, or be on an
// invoice that the reply names: being somewhere in the customer's history isn't enough.
func (t *Turn) books(reply string) (books replycheck.Books, err error) {
	account, err := t.Records.Account()
	if err != nil {
		return books, err
	}
	invoices, err := t.Records.Invoices()
	if err != nil {
		return books, err
	}
	books.Currency = account.Currency
	named := resolve.InvoiceNumbers(reply)
	for _, invoice := range invoices {
		if books.Invoices = append(books.Invoices, invoice.ID); slices.Contains(named, invoice.ID) {
			books.Amounts = append(books.Amounts, invoice.Total)
			for _, line := range invoice.Lines {
				books.Amounts = append(books.Amounts, line.Amount)
			}
		}
	}
	for _, credit := range account.Credit {
		books.Amounts = append(books.Amounts, credit.Amount)
	}
	for _, sum := range resolve.Sums(t.established(), account.Currency) {
		books.Amounts = append(books.Amounts, sum.Amount)
	}
	offer, err := t.Records.Offer()
	if err != nil {
		return books, err
	}
	for _, plan := range offer.Plans {
		books.Plans, books.Amounts = append(books.Plans, plan.Name), append(books.Amounts, plan.Monthly)
	}
	return books, t.addRequests(&books)
}

// established is the text that came from the records: this turn's results, and what the customer has been told.
func (t *Turn) established() string {
	var texts []string
	for _, result := range t.Tools.Results {
		texts = append(texts, result.Text)
	}
	for _, message := range t.History {
		if message.Role != store.SpeakerCustomer {
			texts = append(texts, message.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (t *Turn) addRequests(books *replycheck.Books) error {
	requests, err := t.Records.Requests()
	t.requests = requests.Actions
	for _, a := range requests.Actions {
		request := replycheck.Request{
			ID: a.ID, Kind: a.Kind, Status: a.Status, Amount: a.Amount, Invoice: a.Invoice, Plan: string(a.Plan),
			Settled: a.Settled(), ThisTurn: t.touched(a.ID),
		}
		if books.Requests = append(books.Requests, request); a.Is(store.Cancellation) && a.Amount > 0 {
			request.Kind = store.Refund // which is what the customer gets from it
			books.Requests = append(books.Requests, request)
		}
	}
	for _, refund := range requests.Earlier {
		books.Requests = append(books.Requests, replycheck.Request{
			Kind: store.Refund, Status: store.Applied, Amount: refund.Amount, Invoice: refund.Invoice, Settled: true,
		})
	}
	for _, handoff := range requests.Handoffs {
		thisTurn := slices.ContainsFunc(t.Tools.Results, func(r tools.Result) bool { return r.Handoff != nil && r.Handoff.ID == handoff.ID })
		books.Handoffs = append(books.Handoffs, replycheck.Handoff{ID: handoff.ID, ThisTurn: thisTurn})
	}
	return err
}
