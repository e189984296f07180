package resolve

import (
	"time"

	"countersign/store"
)

// Pick is an invoice, or some of its lines.
type Pick struct {
	Invoice store.InvoiceID
	Lines   []store.LineID // nil for the whole invoice
}

// Context is what a customer's words can refer to.
type Context struct {
	Invoices []store.Invoice // the customer's own, newest first
	Now      time.Time
	Focus    Pick   // what the thread last spoke of, if anything
	Offered  []Pick // what was last listed or asked about, in the order shown
}

// Outcome says how far the words settle which purchase is meant.
type Outcome string

// The outcomes, each with what Match.Picks then holds.
const (
	Nothing      Outcome = ""              // no purchase is named: none
	NotTheirs    Outcome = "not theirs"    // something is named that their records lack: none
	WhichInvoice Outcome = "which invoice" // the alternatives, one to an invoice
	WhichLines   Outcome = "which lines"   // the alternatives, all on one invoice
	Whole        Outcome = "whole"         // one, without lines
	Lines        Outcome = "lines"         // one, with lines
	Several      Outcome = "several"       // each of the invoices meant
)

// Match is what a message refers to. Alternatives can be handed back as Context.Offered for the customer's answer.
type Match struct {
	Outcome Outcome
	Picks   []Pick
	// Guess says that the match rests on a loose reading. Confirm it before money moves.
	Guess bool
	// Implied says that the words only point at the thread ("it", "all of it") and name nothing themselves.
	Implied bool
	// Unknown is the customer's own words for what is NotTheirs.
	Unknown string
}
