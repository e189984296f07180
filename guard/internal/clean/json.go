package clean

import (
	"bytes"
	"encoding/json"
)

// JSON masks card numbers in the keys, strings and numbers of a JSON value. Text that isn't JSON becomes a string.
func JSON(raw json.RawMessage) json.RawMessage {
	var value any
	if DecodeJSON(raw, &value) != nil {
		value = string(raw)
	}
	masked, _ := json.Marshal(redactValue(value)) // what was decoded can be encoded
	return masked
}

// DecodeJSON keeps numbers as they were written, since a float would round an amount or an id.
func DecodeJSON(raw []byte, into any) error {
	if !json.Valid(raw) {
		return json.Unmarshal(raw, into)
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func redactValue(value any) any {
	switch v := value.(type) {
	case string:
		return Text(v)
	case json.Number:
		if masked := Text(string(v)); masked != string(v) {
			return masked
		}
	case []any:
		for i := range v {
			v[i] = redactValue(v[i])
		}
	case map[string]any:
		masked := make(map[string]any, len(v))
		for key, item := range v {
			masked[Text(key)] = redactValue(item)
		}
		return masked
	}
	return value
}
