// Package orders is the one place that knows which order a number means, and what that order has left.
//
// Left is what was captured, less what was returned: by the shop outside the gate, by the bank, and by us, each counted
// once. Imports store only what files said (a [store.History]), and the books only what we did (each [store.Claim]).
// [Reconcile] works the figures out from both, afresh each time. Where they allow two readings it gives both, and
// everything that pays uses the lower.
//
// Start with [NewReader], then [Reader.Find] and [Reader.Balance].
package orders
