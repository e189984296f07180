package guard_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"countersign/guard"
	"countersign/store"
)

// An outside agent puts a refund through the gate, and a person lowers and approves it.
func Example() {
	ctx := context.Background()
	gate, discard := exampleStore() // your agent calls guard.Open(guard.Config{Dir: ...})
	defer discard()

	action, err := gate.Admit(ctx, "billing-bot", guard.Proposal{
		Key: "ticket-81", Kind: store.Refund, Customer: "6", Invoice: "404", Reason: "The episodes don't play.",
	})
	if err != nil {
		panic(err) // an invalid proposal or a failed store: a hold or a block is not an error
	}
	fmt.Println(action.ID, action.Money(), action.Status+":", action.Findings[0].Text)

	action, err = gate.Decide("lena", guard.Decision{Action: action.ID, Version: action.Version, Choice: guard.Approve, Amount: "19.90"})
	if err != nil {
		panic(err)
	}
	fmt.Println(action.ID, action.Money(), action.Status, "by", action.DecidedBy)
	// Output:
	// H-1 $25.86 held: every refund needs a person
	// H-1 $19.90 applied by lena
}

// A shop whose money lives elsewhere carries out what the gate has applied.
func ExamplePerform() {
	ctx := context.Background()
	gate, discard := exampleStore()
	defer discard()
	policy := must(gate.Policy()).Text
	must(gate.ApplyPolicy("lena", strings.Replace(policy, `settlement = "ledger"`, `settlement = "external"`, 1)))
	fmt.Println(guard.Tell(must(gate.Admit(ctx, "billing-bot", guard.Proposal{Kind: store.Credit, Customer: "6", Amount: "5.00"}))))

	perform := func(_ context.Context, action store.Action) (ref string, err error) {
		fmt.Println("billing:", action.Kind, action.Money(), "with idempotency key", action.ID)
		return "txn_1", nil
	}
	for paid, err := range gate.PayOut(ctx, "lena", perform, nil) {
		if err != nil {
			panic(err)
		}
		fmt.Println(guard.Tell(paid.Action))
	}
	// Output:
	// We approved a credit of $5.00 (H-1). Our billing system has yet to carry it out.
	// billing: credit $5.00 with idempotency key H-1
	// We have added a credit of $5.00 to your account (H-1).
}

// exampleStore is a throw-away store with one customer and one invoice.
func exampleStore() (gate *guard.Gate, discard func()) {
	dir := must(os.MkdirTemp("", "countersign"))
	gate = must(guard.Create(guard.Config{Dir: dir}, guard.Setup{Lead: "lena"}))
	must(gate.Import(context.Background(), "lena", store.Shop{
		Customers: []store.Persona{{Customer: store.Customer{ID: "6", Currency: store.USD}}},
		Invoices:  []store.Invoice{{ID: "404", Customer: "6", Date: gate.Now(), Total: 2586, Currency: store.USD}},
	}, guard.Importing{}))
	return gate, func() {
		if err := os.RemoveAll(dir); err != nil {
			log.Print(err)
		}
	}
}
