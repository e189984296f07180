// Package simulation tests the gate against a model of a shop and its biller. Only tests import it.
//
// A [History] is a seeded list of steps. Staff refund outside the gate, orders are edited and voided, emails change and
// chargebacks land. Exports come late, twice and out of order. Payouts fail, hang and succeed unheard, and the store is
// restored from a backup. Reviewers approve every card that has no warning. [Run] plays a history through the gate's
// public API, and checks four properties against the model's own books:
//
//   - [Overpaid]: we never pay beyond what the files had shown to be left.
//   - [PaidTwice]: no request, and no unit of a line, is paid twice.
//   - [OutOfStep]: once the exports catch up, our figures equal the biller's.
//   - [NeedlessWarning]: where files and payouts are in step, no card carries a warning.
//
// The model knows whose every refund is, which the gate must work out, so it shares no arithmetic with the gate.
// [Shrink] cuts a failing history down to the steps that matter.
package simulation
