package policy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"countersign/store"
)

// MaxSize is the most bytes in a policy file.
const MaxSize = 256 << 10

var ruleID = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// Parse checks a policy's text. The error for a text with mistakes is Problems.
func Parse(text string) (*Policy, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the policy is over the limit of %d KiB: check that it is the right file", MaxSize>>10)
	}
	top, err := readDocument(text)
	if err != nil {
		return nil, err
	}
	p := &Policy{Text: text, Hash: store.PolicyHash(fmt.Sprintf("%x", sha256.Sum256([]byte(text))))}
	limits, context, agents, rules := top.sub("limits"), top.sub("context"), top.sub("agents"), top.subs("rule")
	p.readNames(top, agents)
	p.readSettings(top)
	p.readLimits(top, limits)
	p.readContext(context)
	p.readAgents(top, agents)
	p.Rules = p.fixedRules()
	for _, rule := range rules {
		p.readRule(rule)
		rule.finish(top)
	}
	top.finish(top)
	if problems := top.doc.problems; problems != nil {
		slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
		return nil, slices.Compact(problems)
	}
	return p, nil
}

// readNames comes first, because everything else is checked against the names that the file declares.
func (p *Policy) readNames(top, agents *table) {
	p.permitKinds = top.names("permit_kinds", "kind", nil)
	p.ownKinds = slices.Concat(top.names("other_kinds", "kind", nil), p.permitKinds)
	for _, name := range agents.keys() {
		p.ownKinds = append(p.ownKinds, agents.sub(name).names("permit_kinds", "kind", nil)...)
	}
	p.kinds = append(strings.Fields("refund credit plan_change fee_waiver cancellation address_change replacement"), p.ownKinds...)
	p.tags = top.names("tags", "tag", nil)
	p.environments = top.names("environments", "environment", nil)
	if !slices.Contains(p.environments, DefaultEnvironment) {
		p.environments = append(p.environments, DefaultEnvironment)
	}
}

func (p *Policy) readSettings(top *table) {
	p.External = top.choice("settlement", "ledger", "ledger", "external") == "external"
	var err error
	if p.Currency, err = store.ParseCurrency(cmp.Or(top.text("currency"), string(store.USD))); err != nil {
		top.fail("currency", "", "%v", err)
	}
	p.maxBlastRadius = top.whole("max_blast_radius", 1, 0)
	p.requireHumanFor = top.names("require_human_for", "label", p.knownLabels())
	if !slices.Contains(p.requireHumanFor, string(store.Refund)) {
		top.fail("require_human_for", "", `no refund is paid without a person: require_human_for must include "refund"`)
	}
	p.alwaysBlock = top.names("always_block", "label", p.knownLabels())
	p.verificationScore = top.share("require_verification_score", 0)
	p.RefundWindowDays = top.whole("refund_window_days", 30, 0)
	p.minConfidence = top.share("min_confidence", 0.5)
	p.DueAfter = top.duration("due_after", 4*time.Hour)
	p.ExpireAfter = top.duration("expire_after", 7*24*time.Hour)
}

func (p *Policy) readLimits(top, all *table) {
	p.Limits = map[store.Currency]Limits{}
	for _, code := range all.keys() {
		currency, err := store.ParseCurrency(code)
		if err != nil {
			all.fail(code, "", "%v, as in [limits.USD]", err)
			continue
		}
		t := all.sub(code)
		p.Limits[currency] = Limits{
			Ceiling:            t.amount("ceiling", currency),
			AutoCredit:         t.amount("auto_credit", currency),
			AutoCredit30Days:   t.amount("auto_credit_30_days", currency),
			DailyBudget:        t.amount("daily_budget", currency),
			Trainee:            t.amount("trainee", currency),
			Reviewer:           t.amount("reviewer", currency),
			SecondApproverOver: t.amount("second_approver_over", currency),
		}
		t.require(t.known...)
		t.finish(top)
	}
}

func (p *Policy) readContext(t *table) {
	p.context = map[string][]string{}
	for _, key := range t.keys() {
		if strings.HasPrefix(key, budgetKey) {
			t.fail(key, "", "%s is set under [limits], and can always be changed with `console context set`", key)
		} else if values := t.names(key, "value", nil); len(values) > 0 {
			p.context[key] = values
		} else {
			t.fail(key, "", `list the values that %s can take, the default first: ["open", "closed"]`, key)
		}
	}
}

func (p *Policy) readAgents(top, all *table) {
	p.agents = map[store.Name]agent{}
	for _, name := range all.keys() {
		t := all.sub(name)
		settings := agent{permitKinds: t.names("permit_kinds", "kind", nil)}
		if kinds := t.names("only_kinds", "kind", p.kinds); t.has("only_kinds") {
			settings.onlyKinds = kinds
		}
		if budget := t.amount(budgetKey, p.Currency); t.has(budgetKey) {
			settings.dailyBudget = &budget
		}
		t.finish(top)
		p.agents[store.Name(name)] = settings
	}
}

func (p *Policy) readRule(t *table) {
	effects := map[string]store.Status{"hold": store.Held, "block": store.Blocked}
	rule := Rule{
		ID: store.RuleID(t.text("id")), Says: t.text("says"), When: t.text("when"), Ask: t.text("ask"),
		Then:         effects[t.choice("then", "block", "hold", "block")],
		ifNo:         effects[t.choice("if_no", "pass", "pass", "hold")],
		ifUnanswered: effects[t.choice("if_unanswered", "hold", "hold", "block")],
		override:     t.truth("override"), temporary: t.truth("temporary"), card: t.text("card"),
	}
	for _, key := range []string{"id", "says", "then"} {
		if text, isText := t.values[key].(string); !t.has(key) || isText && strings.TrimSpace(text) == "" {
			t.fail(key, "", `this rule has no %s: every rule has an id, a sentence (says) and an effect (then)`, key)
		}
	}
	taken := slices.ContainsFunc(p.Rules, func(r Rule) bool { return !r.shared && strings.EqualFold(string(r.ID), string(rule.ID)) })
	switch {
	case rule.ID != "" && (!ruleID.MatchString(string(rule.ID)) || utf8.RuneCountInString(string(rule.ID)) > 40):
		t.fail("id", "", "a rule's id is up to 40 letters, digits, dashes and underscores")
	case rule.ID != "" && taken:
		t.fail("id", "", "the id %q is taken: give each rule its own", rule.ID)
	case rule.When == "" && rule.Ask == "":
		t.fail("when", "", "rule %s needs a condition (when), a question (ask), or both", rule.ID)
	case rule.Ask == "" && (t.has("if_no") || t.has("if_unanswered")):
		t.fail("ask", "", "if_no and if_unanswered are about a question: add one with ask, or remove them")
	case rule.Then == store.Held && (rule.override || rule.temporary || rule.ifUnanswered == store.Blocked):
		t.fail("then", "", `override, temporary and if_unanswered = "block" are for a rule with then = "block"`)
	}
	if mistake := p.compile(&rule); mistake != nil {
		t.fail(mistake.key, mistake.near, "%s", mistake.message)
	}
	p.Rules = append(p.Rules, rule)
}

// Warnings says what in p, as a successor to old, is allowed but may not be meant.
func (p *Policy) Warnings(old *Policy) []string {
	var warnings []string
	for _, was := range old.Rules {
		i := slices.IndexFunc(p.Rules, func(r Rule) bool { return r.ID == was.ID && !r.Fixed })
		switch {
		case was.Fixed:
		case i < 0:
			warnings = append(warnings, fmt.Sprintf("rule %s is in force now, and this policy drops it", was.ID))
		case !sameWords(p.Rules[i].Says, was.Says) && sameWords(p.Rules[i].When, was.When) &&
			sameWords(p.Rules[i].Ask, was.Ask) && p.Rules[i].Then == was.Then:
			warnings = append(warnings, fmt.Sprintf(
				"rule %s: its sentence has changed and its condition hasn't, so it will act as before", was.ID))
		}
	}
	if _, ok := p.Limits[p.Currency]; !ok {
		warnings = append(warnings, fmt.Sprintf("there is no [limits.%s], so all money is held for a lead", p.Currency.Code()))
	}
	return warnings
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
