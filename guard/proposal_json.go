package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"countersign/guard/internal/policy"
	"countersign/store"
)

// UnmarshalJSON reads a proposal as agents write it: ids and amounts as strings or numbers, and null for absent. An
// unknown field is an error, since a misspelt "amount" would otherwise ask for the whole invoice.
func (p *Proposal) UnmarshalJSON(data []byte) error {
	if len(data) > MaxProposal {
		return errTooLarge
	}
	var given map[string]any
	if err := decodeJSON(data, &given); err != nil || given == nil {
		return errors.New(`a proposal is a JSON object, such as {"kind": "credit", "customer": "6", "amount": "5.00"}`)
	}
	*p = Proposal{}
	fields, seen := p.jsonFields(), map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name := lower(key)
		read, ok := fields[name]
		switch {
		case !ok && policy.Nearest(name, slices.Sorted(maps.Keys(fields))) == "":
			return fmt.Errorf("unknown field %q: put facts of your own under \"evidence\"", Redact(key))
		case !ok:
			return errors.New(policy.Unknown("field", Redact(key), slices.Sorted(maps.Keys(fields))))
		case seen[name]:
			return fmt.Errorf("%s is given twice: keep one", name)
		case given[key] != nil:
			if want := read(given[key]); want != "" {
				return fmt.Errorf("%s must be %s", name, want)
			}
		}
		seen[name] = true
	}
	return nil
}

// jsonField stores a JSON value, or says what it should have been.
type jsonField func(value any) (want string)

func (p *Proposal) jsonFields() map[string]jsonField {
	return map[string]jsonField{
		"key": scalar(&p.Key), "kind": scalar(&p.Kind), "customer": scalar(&p.Customer), "invoice": scalar(&p.Invoice),
		"lines": scalars(&p.Lines), "amount": p.readAmount, "currency": scalar(&p.Currency), "plan": scalar(&p.Plan),
		"units": p.readUnits, "address": p.readAddress, "wanted": scalar(&p.Wanted),
		"tags": scalars(&p.Tags), "blast_radius": p.readBlastRadius, "ceiling": scalar(&p.Ceiling),
		"environment": scalar(&p.Environment), "verification_score": share(&p.VerificationScore),
		"confidence": share(&p.Confidence), "non_standard_terms": p.readTerms,
		"exception_ticket": scalar(&p.ExceptionTicket), "override_token": scalar(&p.OverrideToken),
		"reason": scalar(&p.Reason), "reasoning": scalar(&p.Reasoning), "ticket": scalar(&p.Ticket),
		"customer_name": scalar(&p.CustomerName), "submitted_at": scalar(&p.SubmittedAt),
		"references": scalars(&p.References), "evidence": p.readEvidence, "transcript": p.readTranscript,
	}
}

func scalar[T ~string](into *T) jsonField {
	return func(value any) string {
		switch v := value.(type) {
		case string:
			*into = T(v)
		case json.Number:
			*into = T(store.Decimal(v))
		default:
			return "text or a number"
		}
		return ""
	}
}

// scalars reads a list, or one text with commas.
func scalars[T ~string](into *[]T) jsonField {
	return func(value any) string {
		items, ok := value.([]any)
		var joined string
		if !ok && scalar(&joined)(value) == "" {
			for item := range strings.FieldsFuncSeq(joined, func(r rune) bool { return r == ',' || r == ';' }) {
				items = append(items, item)
			}
		} else if !ok {
			return "a list"
		}
		*into = make([]T, len(items))
		for i, item := range items {
			if scalar(&(*into)[i])(item) != "" {
				return "a list of text or numbers"
			}
		}
		return ""
	}
}

func share(into **float64) jsonField {
	return func(value any) string {
		text := strings.TrimSpace(fmt.Sprint(value))
		n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		switch {
		case text == "":
		case err != nil || !(n >= 0 && n <= 1):
			return "a number from 0 to 1, such as 0.8"
		default:
			*into = &n
		}
		return ""
	}
}

// readAmount refuses a blank, which on a refund would mean all that is left.
func (p *Proposal) readAmount(value any) string {
	if scalar(&p.Amount)(value) != "" || strings.TrimSpace(p.Amount) == "" {
		return `an amount such as "5.00", or left out`
	}
	return ""
}

func (p *Proposal) readUnits(value any) string {
	const want = `an object from a line's id to a whole number, such as {"1": 2}`
	object, ok := value.(map[string]any)
	if !ok {
		return want
	}
	p.Units = map[store.LineID]int{}
	for id, count := range object {
		var text string
		scalar(&text)(count)
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if p.Units[store.LineID(id)] = n; err != nil {
			return want
		}
	}
	return ""
}

// readAddress takes one text, or a list of its lines.
func (p *Proposal) readAddress(value any) string {
	var lines []string
	if _, list := value.([]any); list && scalars(&lines)(value) == "" {
		value = strings.Join(lines, "\n")
	}
	if scalar(&p.Address)(value) != "" {
		return `text, such as "12 Mill Lane, Leeds, LS1 4AB, GB"`
	}
	return ""
}

func (p *Proposal) readBlastRadius(value any) string {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(fmt.Sprint(value)), ".0"))
	if p.BlastRadius = n; err != nil {
		return "a whole number"
	}
	return ""
}

// readTerms takes a yes or no, or the terms themselves.
func (p *Proposal) readTerms(value any) string {
	switch lower(fmt.Sprint(value)) {
	case "false", "no", "none", "0", "", "[]", "map[]":
	case "true", "yes", "1":
		p.NonStandardTerms = []string{"reported by the agent"}
	default:
		if scalars(&p.NonStandardTerms)(value) != "" {
			return "true, false, or the terms as text"
		}
	}
	return ""
}

func (p *Proposal) readEvidence(value any) string {
	object, ok := value.(map[string]any)
	if !ok {
		return `an object, such as {"order": {"region": "EU"}}`
	}
	p.Evidence = map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !flatten(p.Evidence, key, object[key]) {
			return fmt.Sprintf("at most %d values, each with a dotted name of at most %d characters", maxParts, maxEvidenceName)
		}
	}
	return ""
}

// maxEvidenceName bounds a name, which is repeated for each value under it.
const maxEvidenceName = 1000

// flatten gives nested evidence the dotted names that rules read it by. It says whether that was within the limits.
func flatten(into map[string]string, name string, value any) (fits bool) {
	if len(name) > maxEvidenceName {
		return false
	}
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !flatten(into, name+"."+key, v[key]) {
				return false
			}
		}
	case []any:
		var items []string
		if scalars(&items)(v) == "" {
			into[name] = strings.Join(items, ", ")
			break
		}
		for i, item := range v {
			if !flatten(into, name+"."+strconv.Itoa(i), item) {
				return false
			}
		}
	case json.Number:
		into[name] = store.Decimal(v)
	default:
		into[name] = fmt.Sprint(v)
	}
	return len(into) <= maxParts
}

func (p *Proposal) readTranscript(value any) string {
	const want = `a list such as [{"role": "customer", "text": "..."}]`
	lines, ok := value.([]any)
	if !ok {
		return want
	}
	for _, line := range lines {
		object, _ := line.(map[string]any)
		var said store.Utterance
		found := 0
		for key, item := range object {
			name := lower(key)
			if name == "role" && scalar(&said.Role)(item) == "" || (name == "text" || name == "content") && content(&said.Text, item) {
				found++
			}
		}
		if found != 2 {
			return want
		}
		if said.Text != "" {
			p.Transcript = append(p.Transcript, said)
		}
	}
	return ""
}

// content reads a message's text as chat APIs give it: plain, null beside a tool call, or a list of typed parts.
func content(into *string, value any) bool {
	parts, ok := value.([]any)
	if !ok {
		return value == nil || scalar(into)(value) == ""
	}
	var texts []string
	for _, part := range parts {
		if object, ok := part.(map[string]any); ok {
			part = object["text"]
		}
		if text, ok := part.(string); ok {
			texts = append(texts, text)
		}
	}
	*into = strings.Join(texts, "\n")
	return true
}
