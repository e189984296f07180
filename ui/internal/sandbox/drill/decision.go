package drill

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"countersign/guard"
	"countersign/store"
)

// Decision is what someone does with a card. An edit is an approval of less, and a block that stands is a rejection.
type Decision string

// The decisions. OnReturn is an approval that waits for the goods to come back. The last three are a lead's.
const (
	Approve   Decision = "approve"
	OnReturn  Decision = "on_return"
	Reject    Decision = "reject"
	Escalate  Decision = "escalate"
	Ask       Decision = "ask"
	Override  Decision = "override"
	Exception Decision = "exception"
	Halt      Decision = "halt"
)

var (
	decisions = []Decision{Approve, OnReturn, Reject, Escalate, Ask, Override, Exception, Halt}
	roles     = []store.Role{store.RoleTrainee, store.RoleReviewer, store.RoleLead}
)

// Pays says whether the decision lets money or goods out.
func (d Decision) Pays() bool { return d.approves() || d == Override || d == Exception }

func (d Decision) approves() bool { return d == Approve || d == OnReturn }

// Words is the decision as a sentence has it.
func (d Decision) Words() string {
	if d == OnReturn {
		return "approve on return"
	}
	return string(d)
}

// TakesReason says whether the decision is a judgement of the claim, which has a reason code.
func (d Decision) TakesReason() bool { return d != Ask && d != Halt }

func (d Decision) leadsOnly() bool { return d == Override || d == Exception || d == Halt }

var decisionWords = map[string]Decision{
	"approved": Approve, "accept": Approve, "pay": Approve, "edit": Approve, "edited": Approve, "partial": Approve,
	"approve_on_return": OnReturn, "await_return": OnReturn, "awaiting_return": OnReturn,
	"rejected": Reject, "deny": Reject, "denied": Reject, "decline": Reject, "declined": Reject, "refuse": Reject,
	"uphold": Reject, "keep_blocked": Reject, "escalated": Escalate,
	"ask_customer": Ask, "request_info": Ask, "more_info": Ask, "clarify": Ask,
	"grant_override": Override, "grant_exception": Exception, "stop": Halt, "close_shift": Halt,
}

// spelt drops the differences of case and punctuation between spellings of a code.
func spelt(word string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(word), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "_")
}

// ParseDecision reads a decision in any letter case, or a common word for one.
func ParseDecision(word string) (Decision, error) {
	if d, ok := decisionWords[spelt(word)]; ok {
		return d, nil
	}
	return oneOf("decision", word, decisions)
}

// ParseRole reads a role that can be practised.
func ParseRole(word string) (store.Role, error) { return oneOf("role", word, roles) }

// ParseReason reads one of the gate's reason codes.
func ParseReason(word string) (store.Reason, error) {
	var codes []store.Reason
	for _, reason := range guard.Reasons() {
		codes = append(codes, reason.Code)
	}
	return oneOf("reason", word, codes)
}

// oneOf finds the known word that is meant, or says which it may have been a slip for.
func oneOf[T ~string](what, word string, known []T) (T, error) {
	if i := slices.IndexFunc(known, func(k T) bool { return spelt(string(k)) == spelt(word) }); i >= 0 {
		return known[i], nil
	}
	for _, k := range known {
		if len(word) > 3 && levenshtein.ComputeDistance(spelt(word), spelt(string(k))) <= 2 {
			return "", fmt.Errorf("unknown %s %q: did you mean %q?", what, word, k)
		}
	}
	return "", fmt.Errorf("unknown %s %q: use one of %s", what, word, join(known, ", "))
}

func join[T ~string](items []T, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return strings.Join(texts, separator)
}
