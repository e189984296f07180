package guard

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"time"

	"countersign/guard/internal/tokens"
	"countersign/store"
)

const maxTokenAge = 366 * 24 * time.Hour

// IssueToken is [Gate.IssueTokenWith] for a token that reads no orders, and has no caps but those on turns of chat.
func (g *Gate) IssueToken(by store.Name, customer store.CustomerID, agent store.Name, lasts time.Duration) (signed string, token store.Token, err error) {
	return g.IssueTokenWith(by, customer, agent, lasts, store.Rights{})
}

// checkHolder returns the agent's name as it is stored.
func checkHolder(customer store.CustomerID, agent store.Name, rights store.Rights) (store.Name, error) {
	agent, err := checkID("agent's name", agent.Folded())
	switch {
	case err != nil:
		return "", err
	case (customer == "") == (agent == ""):
		return "", errors.New("access is for a customer or for an agent: name one of them")
	case agent == ChatAgent:
		return "", fmt.Errorf("%s is the name of the agent in chat: choose another", agent)
	case rights.MaxHolds < 0 || rights.MaxReads < 0:
		return "", errors.New("a cap can't be negative: give a number above zero")
	}
	return agent, nil
}

// IssueTokenWith signs a token for one customer or for one outside agent, whichever is named.
func (g *Gate) IssueTokenWith(
	by store.Name, customer store.CustomerID, agent store.Name, lasts time.Duration, rights store.Rights,
) (signed string, token store.Token, err error) {
	switch agent, err = checkHolder(customer, agent, rights); {
	case err != nil:
		return "", token, err
	case lasts <= 0 || lasts > maxTokenAge:
		return "", token, errors.New("a token lasts for more than no time and at most 366 days: give a time such as 12h")
	}
	err = g.writeAs(by, lead("issue a token"), func(t *txn) error {
		token = store.Token{ID: store.TokenID("K-" + rand.Text()[:12]), Agent: agent, Expires: t.now.Add(lasts), Rights: rights}
		if customer != "" {
			found, err := t.customer(customer)
			if token.Customer = found.ID; err != nil {
				return err
			}
		}
		t.record(store.Record{Type: store.EventTokenIssued, Customer: token.Customer, Token: &token})
		signed, err = tokens.Sign(g.keyDir(), token)
		return err
	})
	return signed, token, err
}

// RevokeToken ends a token, given by its id or whole.
func (g *Gate) RevokeToken(by store.Name, idOrToken string) (token store.Token, err error) {
	err = g.writeAs(by, lead("revoke a token"), func(t *txn) error {
		var ok bool
		if token, ok = store.Tokens.Get(t.Tx, tokens.ID(idOrToken)); !ok {
			return errors.New("there is no such token: `console token list` shows their ids")
		}
		if !token.Revoked {
			token = t.revoke(token)
		}
		return nil
	})
	return token, err
}

func (t *txn) revoke(token store.Token) store.Token {
	token.Revoked = true
	t.record(store.Record{Type: store.EventTokenRevoked, Customer: token.Customer, Token: &token})
	return token
}

// Tokens lists the tokens that are neither expired nor revoked.
func (g *Gate) Tokens() iter.Seq2[store.Token, error] {
	now := g.Now()
	return paged(g, store.Tokens, func(_ *store.Tx, _ store.TokenID, token store.Token) (store.Token, bool) {
		return token, tokens.Live(token, now)
	})
}

// Local is a [Bearer] with no token, for a program that someone with the store itself has started. Acting for a customer
// is recorded, as [Gate.Play] is.
func (g *Gate) Local(by store.Name, customer store.CustomerID, agent store.Name, rights store.Rights) (*Bearer, error) {
	agent, err := checkHolder(customer, agent, rights)
	if err != nil {
		return nil, err
	}
	b := &Bearer{gate: g, token: store.Token{Agent: agent, Rights: rights}}
	if customer != "" {
		session, err := g.Play(by, customer)
		if err != nil {
			return nil, err
		}
		b.token.Customer = session.customer
		return b, nil
	}
	if overview, err := g.Overview(by); err != nil || overview.Role == store.RoleAuditor {
		return nil, cmp.Or(err, fmt.Errorf("%s is an auditor, who only reads: run the agent under another name", by))
	}
	return b, nil
}

// Bearer checks a token's signature, and only then asks the store whether it still stands. Its error is [ErrBadToken],
// or a failure to look.
func (g *Gate) Bearer(signed string) (*Bearer, error) {
	id, subject, err := tokens.Check(g.keyDir(), signed, g.Now)
	if err != nil {
		return nil, err
	}
	b := &Bearer{gate: g}
	if err := g.sharedRead(func(tx *store.Tx) { b.token, _ = store.Tokens.Get(tx, id) }); err != nil {
		return nil, err
	}
	if !tokens.Live(b.token, g.Now()) || tokens.Subject(b.token) != subject {
		return nil, ErrBadToken
	}
	return b, nil
}
