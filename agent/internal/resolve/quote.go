package resolve

import "strings"

// Quoted puts quotation marks round each title or artist of the customer's that the text names. Titles are made of
// ordinary words, and unmarked they would be read as part of the request: "how much was give me novacaine".
func Quoted(text string, c Context) string {
	r := read(text, c)
	rs := tidied(text)
	var out strings.Builder
	done := 0
	for _, m := range r.mentions {
		first, last := r.ws[m.from], r.ws[m.to-1]
		name := string(rs[first.start:last.end])
		if !m.quotable || first.quote > 0 || strings.ContainsAny(name, `"()`) || strings.HasSuffix(name, "'s") {
			continue
		}
		out.WriteString(string(rs[done:first.start]) + `"` + name + `"`)
		done = last.end
	}
	if done == 0 {
		return text
	}
	return strings.TrimSpace(out.String() + string(rs[done:]))
}
