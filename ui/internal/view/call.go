package view

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/store"
)

// Call words a tool call and its result: get_invoice_detail(404) → $25.86 in 14 lines.
func Call(call store.Call) string {
	var args map[string]json.RawMessage
	_ = json.Unmarshal(call.Args, &args) // arguments that aren't an object are left out
	var values []string
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if name != "reason" && name != "summary" { // prose, which the card has
			values = append(values, strings.ReplaceAll(string(args[name]), `"`, ""))
		}
	}
	return Line(fmt.Sprintf("%s(%s) → %s", call.Name, brief(join(values, ", ")), call.Result))
}

// CallTone is the tone of a call's verdict.
func CallTone(call store.Call) Tone {
	switch {
	case !call.OK:
		return Blocked
	case call.Verdict != "":
		return StatusTone(call.Verdict)
	}
	return Faint
}
