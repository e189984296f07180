package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/store"
)

const budgetKey = "daily_budget"

// ContextValue is a declared key's value. An agent's own value counts only while the shared one is at its default, so
// closing the shift stops every agent.
func (p *Policy) ContextValue(key string, shared, own store.Context) string {
	usual := p.context[key][0]
	if value := shared[key]; value != "" && value != usual {
		return value
	}
	return cmp.Or(own[key], usual)
}

// Defaults is the context when nothing is set.
func (p *Policy) Defaults() store.Context {
	defaults := store.Context{}
	for key, values := range p.context {
		defaults[key] = values[0]
	}
	for currency, limits := range p.Limits {
		defaults[p.budgetKey(currency)] = currency.Plain(limits.DailyBudget)
	}
	return defaults
}

// budgetKey is daily_budget for the policy's own currency, and such as daily_budget.eur for another.
func (p *Policy) budgetKey(currency store.Currency) string {
	if currency.ISO() == p.Currency {
		return budgetKey
	}
	return budgetKey + "." + strings.ToLower(currency.Code())
}

func (p *Policy) contextBudget(context store.Context, currency store.Currency) *store.Cents {
	if budget, err := currency.ISO().Parse(context[p.budgetKey(currency)]); err == nil {
		return new(currency.Convert(budget, currency.ISO()))
	}
	return nil
}

// Budget is the daily budget in a currency, or nil if there is none.
func (p *Policy) Budget(shared store.Context, currency store.Currency) *store.Cents {
	limits, ok := p.LimitsFor(currency)
	if set := p.contextBudget(shared, currency); set != nil || !ok {
		return set
	}
	return &limits.DailyBudget
}

func (p *Policy) agentBudget(name store.Name, own store.Context, currency store.Currency) *store.Cents {
	if set := p.contextBudget(own, currency); set != nil || currency.ISO() != p.Currency || p.agents[name].dailyBudget == nil {
		return set
	}
	return new(currency.Convert(*p.agents[name].dailyBudget, p.Currency))
}

// Setting checks a context key and value, and returns them as they are stored. A key that the policy doesn't declare is
// accepted, unless it looks like a slip for one that it does.
func (p *Policy) Setting(key, value string) (string, string, error) {
	key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
	if base, code, _ := strings.Cut(key, "."); base == budgetKey {
		currency, err := store.ParseCurrency(cmp.Or(code, string(p.Currency)))
		if err != nil {
			return "", "", err
		}
		budget, err := currency.Parse(value)
		return p.budgetKey(currency), currency.Plain(budget), err
	}
	if values, declared := p.context[key]; declared {
		if !slices.Contains(values, strings.ToLower(value)) {
			return "", "", errors.New(Unknown(key, value, values))
		}
		return key, strings.ToLower(value), nil
	}
	if near := Nearest(key, append(slices.Sorted(maps.Keys(p.context)), budgetKey)); near != "" {
		return "", "", fmt.Errorf("unknown context key %q: did you mean %q?", key, near)
	}
	return key, strings.ToLower(value), nil
}

// Reads says whether any rule reads a context key.
func (p *Policy) Reads(key string) bool {
	name := "context." + key
	if strings.HasPrefix(key, budgetKey) {
		name = budgetKey
	}
	return slices.ContainsFunc(p.Rules, func(r Rule) bool { return slices.Contains(r.reads, name) })
}
