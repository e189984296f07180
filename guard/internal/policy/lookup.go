package policy

import (
	"maps"
	"slices"
	"strings"

	"countersign/store"
)

// lookup finds the field with a name such as amount, context.shift or evidence.order.region.
func (p *Policy) lookup(name string) (Field, *mistake) {
	name, written := strings.ToLower(name), name
	if key, ok := strings.CutPrefix(name, "evidence."); ok {
		return field(name, loose, "", func(s *scope) value {
			if detail, ok := s.Evidence.Details[key]; ok {
				return words(detail)
			}
			return unknown
		}), nil
	}
	if key, ok := strings.CutPrefix(name, "context."); ok && p.context[key] != nil {
		return field(name, text, "", func(s *scope) value {
			if v := p.ContextValue(key, s.Facts.Context, s.Facts.AgentContext); slices.Contains(p.context[key], v) {
				return words(v)
			}
			return doubtful("has a value that the policy doesn't list")
		}).among(key, func(p *Policy) []string { return p.context[key] }), nil
	}
	var known []string
	for _, f := range Fields {
		if f.Name == name {
			return f, nil
		}
		known = append(known, f.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(p.context)) {
		if known = append(known, "context."+key); key == name {
			return Field{}, mistaken(written, "unknown field %q: did you mean %q?", written, "context."+key)
		}
	}
	if Nearest(name, known) != "" {
		return Field{}, mistaken(written, "%s", Unknown("field", written, known))
	}
	return Field{}, mistaken(written,
		"unknown field %q: `console policy fields` lists them, and a context key is declared under [context]", written)
}

// read gets a field's value and notes it as one of the rule's figures.
func (s *scope) read(f Field) value {
	v := f.get(s)
	if v.doubt != "" {
		v.doubt = f.Name + " " + v.doubt
	}
	shown := v.text
	// Free text may be personal. Of free-form evidence, only numbers and truths go on the trail.
	if v.doubt == "" && (f.private || f.sort == loose && !plainNumber.MatchString(shown) && shown != "true" && shown != "false") {
		shown = "(in the evidence)"
	}
	if figure := (store.Figure{Name: f.Name, Value: shown}); !slices.Contains(s.figures, figure) {
		s.figures = append(s.figures, figure)
	}
	return v
}
