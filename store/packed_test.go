package store_test

import (
	"encoding/json"
	"testing"

	"countersign/store"
)

func TestAPackedValueComparesByItsContentAndIsPlainInJSON(t *testing.T) {
	const text = `{"views":[{"reader":"words","intent":"refund","p":0.5}]}`
	trace := store.Trace{Views: store.Pack([]store.View{{Reader: store.ByWords, Intent: "refund", P: 0.5}})}
	if got, err := json.Marshal(trace); err != nil || string(got) != text {
		t.Errorf("wrote %s, %v", got, err)
	}
	var read, empty store.Trace
	if err := json.Unmarshal([]byte(text), &read); err != nil || read != trace {
		t.Errorf("read %+v, %v", read, err)
	}
	if err := json.Unmarshal([]byte(`{"views": [ ]}`), &empty); err != nil || empty != (store.Trace{}) {
		t.Errorf("an empty list was read as %+v, %v", empty, err)
	}
	if json.Unmarshal([]byte(`{"views": 3}`), &read) == nil {
		t.Error("a number was taken for a list")
	}
}
