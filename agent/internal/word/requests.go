package word

import (
	"fmt"

	"countersign/guard"
	"countersign/store"
)

// Requests says where each request stands, the newest first, up to a handful of each sort.
func (s Shop) Requests(requests guard.Requests, account guard.Account) string {
	const most = 5
	var lines []string
	for _, a := range requests.Actions {
		// A block that only repeats an earlier answer would bury that answer.
		if len(lines) < most && (a.Status != store.Blocked || a.Parked) {
			lines = append(lines, s.Tell(a))
		}
	}
	for _, handoff := range requests.Handoffs[:min(len(requests.Handoffs), most)] {
		lines = append(lines, handoffState(handoff, account))
	}
	for _, refund := range requests.Earlier[:min(len(requests.Earlier), most)] {
		lines = append(lines, fmt.Sprintf("On %s, %s was given back on %s %s.",
			Date(refund.At), refund.Currency.Format(refund.Amount), s.Noun, refund.Invoice))
	}
	switch len(lines) {
	case 0:
		return "You have no refunds or other requests with us at the moment."
	case 1:
		return lines[0]
	}
	return List("Here is where your requests stand:", lines)
}

// handoffState says whether a matter that was passed to a person is waiting, answered or closed.
func handoffState(handoff store.Handoff, account guard.Account) string {
	message := fmt.Sprintf("Your message of %s (%s)", Date(handoff.At), handoff.ID)
	switch answered, closed := handoff.AnsweredBy != "", !handoff.ClosedAt.IsZero(); {
	case answered && closed:
		return fmt.Sprintf("%s was answered by a colleague, and closed on %s.", message, Date(handoff.ClosedAt))
	case closed:
		return fmt.Sprintf("%s was closed on %s.", message, Date(handoff.ClosedAt))
	case answered:
		return fmt.Sprintf("%s has been answered, and is still open with %s.", message, Rep(account))
	}
	return fmt.Sprintf("%s is with %s.", message, Rep(account))
}
