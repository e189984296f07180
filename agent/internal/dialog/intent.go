package dialog

import (
	"cmp"
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/text"
	"countersign/store"
)

// intent is one thing that a customer can mean, and what to do about it. Its phrases are in
// fixtures/phrases/intents/NAME.txt.
type intent struct {
	read.Row
	// as is the name that a turn reports, if that isn't its own.
	as store.Intent
	// offer words it as a choice, for when the customer is asked what they meant. Without one, it is never offered.
	offer string
	// topic words it for the list of what the agent can help with.
	topic string
	// needs says whether the shop has what it takes. Where it doesn't, standIn's row is read in its place.
	needs   func(*dialog) bool
	standIn string
	// kind is what it proposes to the gate, if anything, and proposal words that for a confirmation.
	kind     store.Kind
	proposal func(*dialog, *task) string
	// verbs are the words in which a change is plainly asked for. One that is read without them is confirmed first.
	verbs string
	// slots are filled in order before do runs.
	slots []slot
	do    func(*dialog, *task)
}

// intents is the table. Neighbours are kept unlike, because a small model tends to repeat the last example that it saw.
func intents() []*intent {
	return []*intent{
		&refund, &orderStatus, &account, &replacement, &spend, &handoff, &cancellation, &recommend, &refundStatus, &addressChange,
		&orders, &credit, &problem, &catalog, &planChange, &refundPolicy, &duplicateCharge, &accountChange, &feeWaiver,
		&otherCustomer, &unknownCharge, &discount, &complaint, &plans, &shopQuestion, &withdraw, &greeting, &thanks, &help, &followUp, &none,
	}
}

var tables = read.NewTables(intentRows)

func intentRows() (rows []read.Row) {
	for _, in := range intents() {
		row := in.Row
		row.Phrases = text.Lines("intents/" + row.Name + ".txt")
		rows = append(rows, row)
	}
	return rows
}

// intent finds a row of the table by name. A name from an older release's memory may have none.
func (d *dialog) intent(name string) *intent {
	if i := slices.IndexFunc(d.intents, func(in *intent) bool { return in.Name == name }); i >= 0 {
		return d.intents[i]
	}
	return nil
}

func (in *intent) reported() store.Intent { return cmp.Or(in.as, store.Intent(in.Name)) }

// turnsAway says that the agent has no answer to such a message. The intent of an owner's topic is nil.
func (in *intent) turnsAway() bool { return in == &none || in == &shopQuestion }

func (d *dialog) applies(in *intent) bool { return in.needs == nil || in.needs(d) }

func (d *dialog) standIns() map[string]string {
	standIns := map[string]string{}
	for _, in := range d.intents {
		if !d.applies(in) && in.standIn != "" {
			standIns[in.Name] = in.standIn
		}
	}
	return standIns
}

// ships is false only for a shop that is known to sell downloads or subscriptions.
func (d *dialog) ships() bool {
	return d.offer.Parcels || len(d.offer.Genres) == 0 && len(d.offer.Plans) == 0
}

func (d *dialog) hasCatalog() bool { return d.offer.Products || len(d.offer.Genres) > 0 }
