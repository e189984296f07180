package facts

import (
	"cmp"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// ErasedName stands where an erased customer's name would be shown.
const ErasedName = "(erased)"

// Erased says whether a customer's text has ever been erased.
func Erased(tx *store.Tx, customer store.CustomerID) bool {
	_, ok := store.Erasures.Get(tx, customer)
	return ok
}

// Profile is a customer's name and details, or empty if they were erased.
func Profile(tx *store.Tx, c store.Customer) store.Profile {
	details, _ := trail.Unseal[store.Profile](tx, c.ID, c.Profile)
	return details
}

// NameOf is a customer's name, or empty if they aren't in the store.
func NameOf(tx *store.Tx, id store.CustomerID) string {
	customer, _ := store.Customers.Get(tx, id)
	if name := Profile(tx, customer).Name; name != "" || !Erased(tx, id) {
		return name
	}
	return ErasedName
}

// NameOn is what to call an action's customer, who may be known only from its proposal.
func NameOn(tx *store.Tx, a store.Action) string {
	if name := NameOf(tx, a.Customer); name != "" {
		return name
	}
	evidence, _ := trail.Unseal[store.Evidence](tx, a.Customer, a.Evidence)
	return cmp.Or(evidence.CustomerName, "customer "+string(a.Customer))
}
