package policy

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// document is a TOML file that remembers where each key is, so that every mistake can be given its place.
type document struct {
	text     string
	offsets  map[string]int // by dotted path, with an index for an array of tables: rule.2.when
	problems Problems
}

func readDocument(text string) (*table, error) {
	text = strings.TrimPrefix(text, "\ufeff") // as some editors save it
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		problem := Problem{Line: 1, Column: 1, Message: strings.TrimPrefix(err.Error(), "toml: ")}
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.Line, problem.Column = syntax.Position()
		}
		problem.Message += `: TOML writes text as "text", numbers as 12.50, lists as ["a", "b"], and each key once`
		return nil, Problems{problem}
	}
	doc := &document{text: text, offsets: map[string]int{}}
	doc.index()
	return doc.table("", values), nil
}

func (d *document) index() {
	var parser unstable.Parser
	parser.Reset([]byte(d.text))
	section, counts := "", map[string]int{}
	for parser.NextExpression() {
		node := parser.Expression()
		path, offset := "", 0
		for keys := node.Key(); keys.Next(); {
			path, offset = join(path, string(keys.Node().Data)), int(keys.Node().Raw.Offset)
		}
		switch node.Kind {
		case unstable.ArrayTable:
			section = join(path, fmt.Sprint(counts[path]))
			counts[path]++
			d.offsets[section] = offset
		case unstable.Table:
			section = path
		default:
			path = join(section, path)
		}
		if _, seen := d.offsets[path]; !seen {
			d.offsets[path] = offset
		}
	}
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+strings.ToLower(key), ".") }

// report records a problem at the key with this path, or at the first occurrence of near in its value.
func (d *document) report(path, near, message string) {
	offset, found := d.offsets[path]
	for !found && path != "" {
		path = path[:max(strings.LastIndex(path, "."), 0)]
		offset, found = d.offsets[path]
	}
	end := len(d.text)
	for _, next := range d.offsets {
		if next > offset {
			end = min(end, next)
		}
	}
	if equals := strings.Index(d.text[offset:end], "="); near != "" && equals >= 0 {
		if at := strings.Index(d.text[offset+equals:end], near); at >= 0 {
			offset += equals + at
		}
	}
	before := d.text[:offset]
	d.problems = append(d.problems, Problem{
		Line:    strings.Count(before, "\n") + 1,
		Column:  utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1,
		Message: message,
	})
}
