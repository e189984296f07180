package dialog_test

import (
	"strings"
	"testing"

	"countersign/agent"
	"countersign/guard"
)

var parcelConversations = map[string][]conversation{
	"where an order is": {
		{"Tracking my order", "", "Order 5003 | TRK5003 | Order 5004 | hasn't shipped | !5002"},
		{"has the tent shipped?", "", "shipped on 18 Mar 2026 | TRK5003 | !5004"},
		{"when will order 5004 get here", "", "don't have a date"},
		{"where is order 9999", "", "can't find that order"},
		{"has the tent shipped? | and the stove?", "", "5004 | hasn't shipped"},
	},
	"units": {
		{"One of the four mugs is chipped, please refund it", "refund 5002 $15.00", "review"},
		{"refund two mugs", "refund 5002 $30.00", "review"},
		{"I want to return the mugs", "refund 5002 $60.00", "review"},
		{"refund the mug", "", "How many of the 4"},
		{"refund the mug | 3", "refund 5002 $45.00", "review"},
		{"refund the mug | 9", "", "How many of the 4"},
		{"refund the socks", "", "How many of the 3"},
		{"I bought four mugs and two are cracked. Refund please", "refund 5002 $30.00", "review"},
		{"only three of the four mugs arrived, I want a refund", "", "Shall I | $15.00 | 1 of 4"},
		{"return some of the mugs | just one", "refund 5002 $15.00", "review"},
		{"refund one mug | a second mug has cracked, refund that too", "refund 5002 $15.00 | refund 5002 $15.00", "review"},
	},
	"these and not those": {
		{"I'd like to return the lantern and keep the mugs", "refund 5002 $40.00", "review"},
		{"keep the mugs, refund the lantern and the doormat", "refund 5002 $60.00", "review"},
		{"the mugs are fine but the lantern is broken, refund it", "refund 5002 $40.00", "review"},
		{"refund everything on order 5002 except the mugs", "refund 5002 $60.00", "review"},
		{"refund the shipping on order 5002", "refund 5002 $5.00", "review"},
	},
	"a name that the records don't have is never guessed": {
		{"refund the torch from order 5002", "", "Which items"},
		{"refund the light from order 5002 | 2", "refund 5002 $40.00", "review"},
		{"refund the lantern and the rug", "", "Shall I"},
		{"refund the lantern wick", "", "?"},
		{"refund part of order 5002 | 2, 3", "refund 5002 $60.00", "review"},
		{"refund order 5002, the lantern is broken", "", "Shall I"},
	},
	"lists, and a no": {
		{"I want to send something back | 3 | 1 | 2", "refund 5002 $30.00", "review"},
		{"I want to send something back | the one with the mugs in it | all", "refund 5002 $125.00", "review"},
		{"refund order 5002, the lantern is broken | no | 1 | 2", "refund 5002 $40.00", "review"},
		{"refund order 5002, the lantern is broken | no, only the lantern", "refund 5002 $40.00", "review"},
		{"I'd rather have my money than a swap for the lantern", "", "Shall I"},
		{"maybe refund the lantern | no", "", "but not that one | replacement | person"},
		{"maybe refund the lantern | no | 2", "replacement 5002 [d] []", "review"},
		{"maybe refund the lantern | no | 1 | 1 | 3", "refund 5002 $20.00", "review"},
		{"maybe I'll return something | 2", "", "Shall I | 5003"},
		{"I want to send something back | actually never mind", "", "leave that"},
		{"I want to send something back | where is my tent?", "", "TRK5003"},
	},
	"a fault gets a choice of remedies, and a person": {
		{"my tent never arrived", "", "TRK5003 | replacement | refund | person | !listen"},
		{"wrong size", "", "replacement | person"},
		{"the jacket is torn | 2", "refund 5001 $90.00", "review"},
		{"the lantern was missing from the box | send another please", "replacement 5002 [d] []", "review"},
		{"one mug is cracked | 1", "replacement 5002 [c] [1]", "review"},
		{"one mug is cracked | 3", "handoff", "Noor Haddad"},
		{"I need a return label", "", "Which order"},
	},
	"replacements": {
		{"two of the mugs came smashed, please replace them", "replacement 5002 [c] [2]", "review"},
		{"the jacket is too small, can I swap it for a large?", "replacement 5001 [a] []", "review"},
		{"the jacket is too small, can I exchange it", "", "What would you like instead"},
		{"I don't want a refund, just replace the lantern", "replacement 5002 [d] []", "review"},
	},
	"cancelling": {
		{"Cancel my last order", "cancellation 5004 $85.00", "review"},
		{"cancel my order", "", "Shall I | 5004"},
		{"cancel my order and give me my money back | yes", "cancellation 5004 $85.00", "review"},
		{"cancel order 5003", "", "already shipped | refund | person"},
		{"cancel the kettle", "", "Cancel all of order 5004 | only “Steel Kettle”"},
		{"cancel the kettle | 2", "refund 5004 $25.00", "review"},
		{"please don't cancel order 5004", "", "won't"},
		{"what if I cancel order 5004?", "", "?"},
		{"cancel order 5004 | actually never mind | yes", "cancellation 5004 $85.00 | handoff", "Noor Haddad"},
	},
	"addresses": {
		{"Please send order 5004 to 12 Alder Road, Leeds LS6 2AB instead", "address_change 5004 $0.00", "is 12 Alder Road, Leeds LS6 2AB."},
		{"I gave you the wrong address | Flat 2, 9 St. Mary's Lane, York YO1 7HH", "address_change 5004 $0.00", "is Flat 2, 9 St. Mary's Lane, York YO1 7HH."},
		{"change the address on order 5003", "", "already shipped | pass this"},
	},
	"the shop's words": {
		{"How many things have I bought?", "", "13 items | !song"},
		{"hello", "", "deliveries | !listen | !plan"},
		{"show my orders", "", "4 orders | !nvoice"},
		{"do you sell sleeping bags?", "", "Down Sleeping Bag | $180.00"},
		{"how much is the spork", "", "$9.00"},
		{"do you have a spork to go with my tin mug?", "", "Titanium Spork"},
		{"do you sell canoes", "", "can't find that in our catalogue"},
		{"what would you recommend?", "", "Spork | !Tin Mug"},
		{"do you ship to Norway?", "", "rather not guess | pass this"},
	},
	"two requests": {
		{"replace the lantern and refund the doormat", "refund 5002 $20.00 | replacement 5002 [d] []", "review"},
		{"where's my tent? also cancel order 5004", "cancellation 5004 $85.00", "TRK5003"},
		{"refund the mug. and I need to change my delivery address | 2 | 4 Hill Street, Oslo 0150", "address_change 5004 $0.00 | refund 5002 $30.00", "Hill Street"},
	},
}

func TestParcelConversations(t *testing.T) {
	for kind, all := range parcelConversations {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			for _, c := range all {
				c.check(t, parcelShop())
			}
		})
	}
}

func TestAChoiceAboutPartOfALineNamesThatPart(t *testing.T) {
	shop := parcelShop()
	shop.Invoices[3].Lines[1].Quantity = 5
	conversation{"cancel just one of the kettles on order 5004", "", "only 1 of 5 × “Steel Kettle”"}.check(t, shop)
}

func TestAskingForAnotherUnitAfterARefusalKeepsItsCountAndOffersAPerson(t *testing.T) {
	gate, session := open(t, parcelShop())
	first := say(t, agent.Builtin(), session, "", "please refund two of the mugs")
	if _, err := gate.Decide(lead, guard.Decision{Action: "H-1", Choice: guard.Reject, Reason: "no_fault"}); err != nil {
		t.Fatal(err)
	}
	second := say(t, agent.Builtin(), session, first.Thread, "please refund one more mug")
	if len(second.Actions) != 1 || second.Actions[0].Units["c"] != 1 || !strings.Contains(second.Reply.Text, "pass this to") {
		t.Errorf("it raised %+v, and said %q", second.Actions, second.Reply.Text)
	}
}

func TestTheOnlyLineThatRemainsIsConfirmedUnlessItWasNamed(t *testing.T) {
	conversation{"refund the jacket | I want to send something back | 5001", "refund 5001 $90.00", "How many"}.check(t, parcelShop())
	conversation{"refund the kettle | I want to send something back | 5004", "refund 5004 $25.00", "Shall I | Camp Stove"}.check(t, parcelShop())
}
