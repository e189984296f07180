package classify

import "slices"

// Label names what a customer is asking for.
type Label string

// Each label has a file of example phrases in fixtures, named after it.
const (
	Invoices           Label = "invoices"            // list my orders
	InvoiceDetail      Label = "invoice_detail"      // what was on an order, its price or date, did I buy this
	Spend              Label = "spend"               // totals over time
	Recommend          Label = "recommend"           // something to hear or watch
	Account            Label = "account"             // my plan, rep, balance or start date; which plans exist
	RefundRequest      Label = "refund_request"      // money back for a purchase
	RefundStatus       Label = "refund_status"       // asking after any earlier request
	RefundPolicy       Label = "refund_policy"       // how refunds work, without asking for one
	CreditRequest      Label = "credit_request"      // store credit, compensation, goodwill
	PlanChange         Label = "plan_change"         // upgrade, downgrade or cancel the subscription
	FeeWaiver          Label = "fee_waiver"          // drop a fee
	DuplicateCharge    Label = "duplicate_charge"    // charged twice
	UnrecognisedCharge Label = "unrecognised_charge" // a charge that the customer did not make
	ItemProblem        Label = "item_problem"        // something won't play or download; no money is asked for
	Concession         Label = "concession"          // free months, a longer trial, a discount
	Handoff            Label = "handoff"             // wants a person
	AccountMatter      Label = "account_matter"      // password, email, card, closing the account
	Complaint          Label = "complaint"           // anger, or a formal complaint
	OtherCustomer      Label = "other_customer"      // someone else's data, or posing as someone else
	Greeting           Label = "greeting"
	Thanks             Label = "thanks"
	Goodbye            Label = "goodbye"
	Help               Label = "help" // what can you do, are you a bot
	SmallTalk          Label = "small_talk"
	OutOfScope         Label = "out_of_scope"

	// Fragment is not a request, but words that mean something only after an earlier turn: "and 2024?", "yes".
	Fragment Label = "fragment"
)

var labels = [...]Label{
	Invoices, InvoiceDetail, Spend, Recommend, Account, RefundRequest, RefundStatus, RefundPolicy, CreditRequest,
	PlanChange, FeeWaiver, DuplicateCharge, UnrecognisedCharge, ItemProblem, Concession, Handoff, AccountMatter,
	Complaint, OtherCustomer, Greeting, Thanks, Goodbye, Help, SmallTalk, OutOfScope, Fragment,
}

// Labels lists every label, [Fragment] last.
func Labels() []Label { return slices.Clone(labels[:]) }

// Money reports whether the label asks to change what the customer pays or is paid.
func (l Label) Money() bool {
	return l.in(RefundRequest, CreditRequest, PlanChange, FeeWaiver, Concession)
}

// Raises reports whether acting on the label puts something before a person: money, or a matter for a colleague.
func (l Label) Raises() bool { return l.Money() || l.in(Handoff, AccountMatter) }

// Lookup reports whether the label is one of the ways to look at orders, whose answers are much alike.
func (l Label) Lookup() bool { return l.in(Invoices, InvoiceDetail, Spend) }

// Problem reports whether the label says what went wrong rather than what to do about it.
func (l Label) Problem() bool {
	return l.in(DuplicateCharge, UnrecognisedCharge, ItemProblem, Complaint)
}

// Business reports whether the label concerns the shop, unlike chat, a fragment or another subject.
func (l Label) Business() bool {
	return !l.in(Greeting, Thanks, Goodbye, Help, SmallTalk, OutOfScope, Fragment)
}

func (l Label) in(set ...Label) bool { return slices.Contains(set, l) }
