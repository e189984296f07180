package loop

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"countersign/agent/internal/ollama"
	"countersign/guard"
)

var (
	markupStart = regexp.MustCompile("[{]|```|" + `<[/|]?[a-zA-Z_]|\[\s*(?:$|[\]"]|TOOL)`)
	wrapping    = regexp.MustCompile("<[/|]?[a-zA-Z_][^<>]*>|```\\w*|\\[TOOL_CALLS]|[\\[\\]{}]")
	identifier  = regexp.MustCompile(`\w+`)
	lastName    = regexp.MustCompile(`(\w+)[\s>(:]*$`)
)

// markup says whether a text holds something meant for a program: JSON, a tag or a tool's name.
func markup(text string) bool {
	return markupStart.MatchString(text) || slices.ContainsFunc(identifier.FindAllString(text, -1), isTool)
}

// callsIn returns a reply's calls, native or else written out, and the text beside them. The calls have no card numbers.
func callsIn(reply ollama.Reply) (text string, calls []ollama.Call) {
	if text, calls = repair(reply.Text); reply.Calls != nil {
		calls = reply.Calls
	}
	for i, call := range calls {
		calls[i] = ollama.Call{Name: guard.Redact(call.Name), Args: guard.RedactJSON(call.Args)}
	}
	return text, calls
}

// repair finds the calls that a model wrote into its text, however it wrapped them, and returns the prose that is left.
func repair(text string) (prose string, calls []ollama.Call) {
	for {
		at := strings.IndexByte(text, '{')
		if at < 0 {
			break
		}
		prose, text = prose+text[:at], text[at:]
		if call, size := callAt(prose, text); size > 0 {
			calls, text = append(calls, call), text[size:]
		} else { // a call may be nested in it
			prose, text = prose+"{", text[1:]
		}
	}
	if calls == nil {
		return prose + text, nil
	}
	return strings.Trim(wrapping.ReplaceAllString(prose+text, " "), " ,\n"), calls
}

// callAt reads the object that starts text: a whole call, or the arguments of a tool that is named just before it. The
// size is 0 if it is neither.
func callAt(before, text string) (call ollama.Call, size int) {
	var object map[string]json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&object) != nil {
		return call, 0
	}
	size = int(decoder.InputOffset())
	call.Name = cmp.Or(unquote(object["name"]), unquote(object["tool"]), unquote(object["function"]))
	if isTool(call.Name) {
		args := json.RawMessage("{}")
		for _, key := range []string{"arguments", "parameters", "args"} {
			if given, ok := object[key]; ok {
				args = given
			}
		}
		call.Args = json.RawMessage(cmp.Or(unquote(args), string(args))) // some models encode them twice
		return call, size
	}
	if named := lastName.FindStringSubmatch(before); named != nil && isTool(named[1]) {
		return ollama.Call{Name: named[1], Args: json.RawMessage(text[:size])}, size
	}
	return call, 0
}

// unquote is a JSON string's value, or empty for anything else.
func unquote(raw json.RawMessage) (text string) {
	_ = json.Unmarshal(raw, &text)
	return text
}
