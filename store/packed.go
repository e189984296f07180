package store

import "encoding/json"

// Packed holds a slice or a map by value, so that a struct which has one can still be compared with ==. In JSON it is
// the slice or the map itself.
type Packed[T any] struct{ text string }

// Pack copies a slice or a map of plain data. An empty one packs to the zero value.
func Pack[T any](value T) Packed[T] {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only a type that isn't plain data fails
	}
	if s := string(text); s != "null" && s != "[]" && s != "{}" {
		return Packed[T]{s}
	}
	return Packed[T]{}
}

// Get returns a new copy of the value, which is nil if it is empty.
func (p Packed[T]) Get() (value T) {
	if p.text != "" {
		_ = json.Unmarshal([]byte(p.text), &value) // Pack wrote it
	}
	return value
}

// MarshalJSON writes the value.
func (p Packed[T]) MarshalJSON() ([]byte, error) { return json.Marshal(p.Get()) }

// UnmarshalJSON reads the value.
func (p *Packed[T]) UnmarshalJSON(text []byte) error {
	var value T
	if err := json.Unmarshal(text, &value); err != nil {
		return err
	}
	*p = Pack(value)
	return nil
}
