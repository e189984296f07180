// Package decode reads the JSON of a proposal as agents write it: ids and amounts as strings or numbers, a list as one text
// with commas, and null for absent.
package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/policy"
	"countersign/store"
)

// MaxParts is the most lines, references, terms or pieces of evidence in a proposal.
const MaxParts = 1000

// Field stores a JSON value, or says what it should have been.
type Field func(value any) (want string)

// Object reads a proposal into its fields. Letter case makes no difference to a name.
func Object(data []byte, fields map[string]Field) error {
	var given map[string]any
	if err := clean.DecodeJSON(data, &given); err != nil || given == nil {
		return errors.New(`a proposal is a JSON object, such as {"kind": "credit", "customer": "6", "amount": "5.00"}`)
	}
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name := clean.Lower(key)
		read, ok := fields[name]
		switch {
		case !ok && policy.Nearest(name, slices.Sorted(maps.Keys(fields))) == "":
			return fmt.Errorf("unknown field %q: put facts of your own under \"evidence\"", clean.Text(key))
		case !ok:
			return errors.New(policy.Unknown("field", clean.Text(key), slices.Sorted(maps.Keys(fields))))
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

// Text reads text or a number.
func Text[T ~string](into *T) Field {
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

// List reads a list, or one text with commas.
func List[T ~string](into *[]T) Field {
	return func(value any) string {
		items, ok := value.([]any)
		var joined string
		if !ok && Text(&joined)(value) == "" {
			for item := range strings.FieldsFuncSeq(joined, func(r rune) bool { return r == ',' || r == ';' }) {
				items = append(items, item)
			}
		} else if !ok {
			return "a list"
		}
		*into = make([]T, len(items))
		for i, item := range items {
			if Text(&(*into)[i])(item) != "" {
				return "a list of text or numbers"
			}
		}
		return ""
	}
}

// Share reads a number from 0 to 1.
func Share(into **float64) Field {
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

// Amount refuses a blank, which on a refund would mean all that is left.
func Amount(into *string) Field {
	return func(value any) string {
		if Text(into)(value) != "" || strings.TrimSpace(*into) == "" {
			return `an amount such as "5.00", or left out`
		}
		return ""
	}
}

// Units reads how many are taken of each line.
func Units(into *map[store.LineID]int) Field {
	return func(value any) string {
		const want = `an object from a line's id to a whole number, such as {"1": 2}`
		object, ok := value.(map[string]any)
		if !ok {
			return want
		}
		*into = map[store.LineID]int{}
		for id, count := range object {
			var text string
			Text(&text)(count)
			n, err := strconv.Atoi(strings.TrimSpace(text))
			if (*into)[store.LineID(id)] = n; err != nil {
				return want
			}
		}
		return ""
	}
}

// Address takes one text, or a list of its lines.
func Address(into *string) Field {
	return func(value any) string {
		var lines []string
		if _, list := value.([]any); list && List(&lines)(value) == "" {
			value = strings.Join(lines, "\n")
		}
		if Text(into)(value) != "" {
			return `text, such as "12 Mill Lane, Leeds, LS1 4AB, GB"`
		}
		return ""
	}
}

// Whole reads a whole number.
func Whole(into *int) Field {
	return func(value any) string {
		n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(fmt.Sprint(value)), ".0"))
		if *into = n; err != nil {
			return "a whole number"
		}
		return ""
	}
}

// Terms takes a yes or no, or the terms themselves.
func Terms(into *[]string) Field {
	return func(value any) string {
		switch clean.Lower(fmt.Sprint(value)) {
		case "false", "no", "none", "0", "", "[]", "map[]":
		case "true", "yes", "1":
			*into = []string{"reported by the agent"}
		default:
			if List(into)(value) != "" {
				return "true, false, or the terms as text"
			}
		}
		return ""
	}
}

// Evidence reads an object, and gives its values the dotted names that rules read them by.
func Evidence(into *map[string]string) Field {
	return func(value any) string {
		object, ok := value.(map[string]any)
		if !ok {
			return `an object, such as {"order": {"region": "EU"}}`
		}
		*into = map[string]string{}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if !flatten(*into, key, object[key]) {
				return fmt.Sprintf("at most %d values, each with a dotted name of at most %d characters", MaxParts, maxEvidenceName)
			}
		}
		return ""
	}
}

// maxEvidenceName bounds a name, which is repeated for each value under it.
const maxEvidenceName = 1000

// flatten says whether the value was within the limits.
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
		if List(&items)(v) == "" {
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
	return len(into) <= MaxParts
}

// Transcript reads messages as chat APIs give them.
func Transcript(into *[]store.Utterance) Field {
	return func(value any) string {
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
				name := clean.Lower(key)
				if name == "role" && Text(&said.Role)(item) == "" || (name == "text" || name == "content") && content(&said.Text, item) {
					found++
				}
			}
			if found != 2 {
				return want
			}
			if said.Text != "" {
				*into = append(*into, said)
			}
		}
		return ""
	}
}

// content reads a message's text as chat APIs give it: plain, null beside a tool call, or a list of typed parts.
func content(into *string, value any) bool {
	parts, ok := value.([]any)
	if !ok {
		return value == nil || Text(into)(value) == ""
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
