package ollamatest

import "encoding/json"

// schema is as much of JSON Schema as the fake can make up a value for: enums, and lists of them.
type schema struct {
	Enum  []json.RawMessage `json:"enum"`
	Items *schema           `json:"items"`
}

// example is the first value that the schema allows.
func (s *schema) example() string {
	switch {
	case s == nil:
		return "ok"
	case len(s.Enum) > 0:
		return string(s.Enum[0])
	case s.Items != nil:
		return "[" + s.Items.example() + "]"
	default:
		return "{}"
	}
}
