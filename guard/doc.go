// Package guard is the gate: it decides what may happen to a customer's account or order, and proves what was decided.
//
// Start with [Open], or [Create] for a new store, and load the shop with [Gate.Import]. A refund then takes three calls:
//
//   - [Gate.Admit] takes an agent's [Proposal], and records the policy's verdict: applied, held or blocked. A refund is
//     always held. A block is a result, and not an error.
//   - [Gate.Decide] takes a reviewer's [Decision] about a hold. [Gate.Holds] lists those, and [Gate.Card] has what is needed
//     to decide one. An approval evaluates every rule again.
//   - [Gate.Pay] hands what was approved to the shop's billing system, if the policy says that the money lives there. Each
//     payout is checked against its order as it leaves.
//
// An agent that talks to a customer gets a [Session] from [Gate.Play], through which it can read only that customer's rows.
//
// Each change to the books is a record on a signed trail, written in the same transaction, and [Gate.Verify] checks that
// the two agree.
//
// # Errors
//
// An error's text names its cause and the next step, and is fit to show. Those that a program can act on are listed beside
// [ErrNotFound]. A [Payer] tells the gate how an attempt ended with [ErrOutcomeUnknown], [ErrPending] and [ErrNeedsPerson].
package guard
