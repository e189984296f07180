package tools

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"countersign/store"
)

// Type is a parameter's JSON type, as a model is told it. Either a string or a number is read for any of them.
type Type string

// The types.
const (
	Text    Type = "string"
	Integer Type = "integer"
	List    Type = "array"
	Counts  Type = "object" // from an id to a whole number
)

// Param is one of a tool's parameters.
type Param struct {
	Name     string
	Type     Type
	About    string
	Required bool
}

// Schema is the JSON schema of the tool's arguments.
func (t Tool) Schema() json.RawMessage {
	type property struct {
		Type   Type      `json:"type"`
		About  string    `json:"description,omitempty"`
		Items  *property `json:"items,omitempty"`
		Values *property `json:"additionalProperties,omitempty"`
	}
	schema := struct {
		Type       Type                `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
		Others     bool                `json:"additionalProperties"`
	}{Type: Counts, Properties: map[string]property{}}
	for _, param := range t.Params {
		p := property{Type: param.Type, About: param.About}
		switch param.Type {
		case List:
			p.Items = &property{Type: Text}
		case Counts:
			p.Values = &property{Type: Integer}
		}
		schema.Properties[param.Name] = p
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	data, _ := json.Marshal(schema) // strings always encode
	return data
}

// Args are a call's arguments, as a planner in code writes them and as a tool reads them.
type Args struct {
	Invoice store.InvoiceID      `json:"invoice_id,omitempty"`
	Lines   []store.LineID       `json:"line_ids,omitempty"`
	Units   map[store.LineID]int `json:"units,omitempty"`
	Address string               `json:"address,omitempty"`
	Wanted  string               `json:"wanted,omitempty"`
	Query   string               `json:"query,omitempty"`
	Year    int                  `json:"year,omitempty"`
	Genre   string               `json:"genre,omitempty"`
	Limit   int                  `json:"limit,omitempty"`
	Amount  string               `json:"amount,omitempty"`
	Plan    string               `json:"plan,omitempty"`
	Credit  string               `json:"credit,omitempty"`
	Reason  string               `json:"reason,omitempty"`
	Summary string               `json:"summary,omitempty"`
	Urgency store.Urgency        `json:"urgency,omitempty"`
}

// JSON encodes the arguments for [Box.Call].
func (a Args) JSON() json.RawMessage {
	data, _ := json.Marshal(a) // strings and numbers always encode
	return data
}

// readArgs forgives how models spell a value, and nothing about which arguments there are: one that the tool doesn't
// have, such as a customer's id, makes the call invalid.
func readArgs(params []Param, raw json.RawMessage) (args Args, err error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil {
		return args, invalid("the arguments are not a JSON object")
	}
	clean := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
		if i < 0 {
			return args, invalid("the tool has no argument %.40q", name)
		}
		if clean[name], err = params[i].read(given[name]); err != nil {
			return args, err
		}
	}
	for _, param := range params {
		if param.Required && clean[param.Name] == nil {
			return args, invalid("%s is required", param.Name)
		}
	}
	data, _ := json.Marshal(clean)
	return args, json.Unmarshal(data, &args)
}

// read returns a string, an int, a []string or a map of ints by the parameter's type, or nil for a value that is absent.
func (p Param) read(raw json.RawMessage) (any, error) {
	text, isScalar := scalar(raw)
	switch {
	case isScalar && text == "":
		return nil, nil //nolint:nilnil // absent is not an error
	case p.Type == List:
		return p.readList(raw, text, isScalar)
	case p.Type == Counts && isScalar: // some models write an object as a string
		return p.readCounts(json.RawMessage(text))
	case p.Type == Counts:
		return p.readCounts(raw)
	case !isScalar:
		return nil, invalid("%s must be a %s", p.Name, p.Type)
	case p.Type == Integer:
		n, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
		if err != nil || n < 1 {
			return nil, invalid("%s must be a whole number above zero", p.Name)
		}
		return n, nil
	}
	return text, nil
}

func (p Param) readList(raw json.RawMessage, text string, isScalar bool) ([]string, error) {
	if isScalar {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`[], "'`, r) }), nil
	}
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		return nil, invalid("%s must be a list", p.Name)
	}
	list := make([]string, len(items))
	for i, item := range items {
		if list[i], isScalar = scalar(item); !isScalar {
			return nil, invalid("%s must list ids", p.Name)
		}
	}
	return list, nil
}

func (p Param) readCounts(raw json.RawMessage) (map[string]any, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil {
		return nil, invalid("%s must be an object from line id to count", p.Name)
	}
	counts := map[string]any{}
	for id, value := range given {
		n, err := Param{Name: "each count in " + p.Name, Type: Integer}.read(value)
		if err != nil {
			return nil, err
		}
		counts[id] = n
	}
	return counts, nil
}

func scalar(raw json.RawMessage) (string, bool) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return strings.TrimSpace(text), true
	}
	var number json.Number
	err := json.Unmarshal(raw, &number)
	return store.Decimal(number), err == nil
}
