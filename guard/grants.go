package guard

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

const (
	firstTicket = 1000
	lastTicket  = 9999
)

// Grant issues an override token or an exception ticket for one customer, and returns it. Only a token's hash is kept.
func (g *Gate) Grant(by store.Name, kind store.GrantKind, customer store.CustomerID, note string) (issued string, err error) {
	err = g.aboutCustomer(by, lead("grant it"), customer, note, func(t *txn, record store.Record) error {
		n := books.Next(t.Tx, string(kind))
		grant := store.Grant{Kind: kind}
		switch {
		case kind == store.GrantOverride:
			issued = "OVR-" + rand.Text()
			grant.ID, grant.TokenHash = store.GrantID(fmt.Sprint("O-", n)), tokenHash(issued)
		case kind != store.GrantException:
			return fmt.Errorf("there is no grant %q: use override or exception", kind)
		case firstTicket+n > lastTicket:
			return fmt.Errorf("all exception tickets up to EXC-%d have been issued", lastTicket)
		default:
			issued = fmt.Sprint("EXC-", firstTicket+n)
			grant.ID = store.GrantID(issued)
		}
		record.Type, record.Grant = store.EventGranted, &grant
		t.record(record)
		return nil
	})
	return issued, err
}

// aboutCustomer starts the record of a person's act for a customer, who must be in the store.
func (g *Gate) aboutCustomer(by store.Name, need duty, id store.CustomerID, note string, fn func(*txn, store.Record) error) error {
	note, err := checkText("note", note)
	if err != nil {
		return err
	}
	return g.writeAs(by, need, func(t *txn) error {
		customer, err := t.customer(id)
		if err != nil {
			return err
		}
		return fn(t, store.Record{Customer: customer.ID, Text: trail.SealNote(t.Tx, customer.ID, note)})
	})
}

func tokenHash(token string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ToUpper(strings.TrimSpace(token)))))
}

// findGrants sets whichever of the customer's grants are good.
func (t *txn) findGrants(customer store.CustomerID, f *store.Facts) {
	t.matchGrants(customer, f, func(store.Grant) bool { return true })
}

// checkGrants sets only those that the proposer could name.
func (t *txn) checkGrants(customer store.CustomerID, token, ticket string, f *store.Facts) {
	t.matchGrants(customer, f, func(grant store.Grant) bool {
		return grant.TokenHash == tokenHash(token) || grant.Kind == store.GrantException && grant.ID == store.GrantID(ticket)
	})
}

func (t *txn) matchGrants(customer store.CustomerID, f *store.Facts, named func(store.Grant) bool) {
	f.Override, f.Exception = "", ""
	for id, grant := range store.Grants.Of(customer).All(t.Tx) {
		switch {
		case !named(grant):
		case grant.Kind == store.GrantException:
			f.Exception = id
		case grant.UsedBy == "":
			f.Override = id
		}
	}
}
