package word

import (
	"cmp"
	"fmt"

	"countersign/guard"
	"countersign/store"
)

// Rep names the person whom a handoff goes to, and says who that is.
func Rep(account guard.Account) string {
	if account.Rep == "" {
		return RepName(account)
	}
	return account.Rep + ", your support rep"
}

// RepName is [Rep] for the middle of a sentence.
func RepName(account guard.Account) string { return cmp.Or(account.Rep, "our support team") }

// Plan says which plan the customer is on.
func Plan(account guard.Account) string {
	switch plan := account.CurrentPlan; {
	case plan.Currency != "":
		return fmt.Sprintf("You are on the %s plan, at %s a month.", plan.Name, plan.Currency.Format(plan.Monthly))
	case plan.ID != "":
		return fmt.Sprintf("You are on the %s plan.", cmp.Or(plan.Name, string(plan.ID)))
	}
	return "Your account has no subscription plan."
}

// Price says what a plan costs.
func Price(plan store.Plan) string {
	return fmt.Sprintf("%s is %s a month.", plan.Name, plan.Currency.Format(plan.Monthly))
}

// Credit says how much store credit the customer has.
func Credit(account guard.Account) string {
	if len(account.Credit) == 0 {
		return "You have no store credit."
	}
	return fmt.Sprintf("You have %s in store credit.", account.Credit)
}

// Disputes says which disputes are open.
func Disputes(account guard.Account) string {
	var invoices []string
	for _, dispute := range account.Disputes {
		if dispute.Invoice != "" {
			invoices = append(invoices, "invoice "+string(dispute.Invoice))
		}
	}
	switch count := Count(len(account.Disputes), "open dispute"); {
	case len(account.Disputes) == 0:
		return "You have no open disputes."
	case invoices == nil:
		return "You have " + count + "."
	default:
		return "You have " + count + ", on " + Join(invoices, "and") + "."
	}
}
