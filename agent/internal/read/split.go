package read

import (
	"slices"

	"countersign/agent/internal/text"
)

// MostRequests is how many requests are read from one message.
const MostRequests = 4

// span is one request's words: the clause that asks, with the clauses around it that ask for nothing.
type span struct {
	from, to int
	// heads are the clauses that ask. A message that has none is one span without any.
	heads []text.Words
	row   int
	// reason says that a clause tells what went wrong.
	reason bool
	// retracted says that a later clause may take it back.
	retracted bool
}

// split parts a message into its requests. It only decides where they start and end: each is then read whole.
func (t *Table) split(ws text.Words) (spans []span) {
	open, at := span{row: -1}, 0
	for _, clause := range ws.Clauses() {
		row, asks := t.asks(clause)
		switch {
		case !asks:
		case open.heads == nil:
			open.row, open.heads = row, []text.Words{clause}
		case !t.joins(&open, row, clause):
			// Background belongs to the request after it, if a new sentence started since the last one.
			last := open.heads[len(open.heads)-1]
			open.to = at
			for i := at; ws[i].Start > last[len(last)-1].Start && ws[at].Pause != text.Stop; i-- {
				if ws[i].Pause == text.Stop {
					open.to = i
					break
				}
			}
			spans, open = append(spans, open), span{from: open.to, row: row, heads: []text.Words{clause}}
		}
		open.reason = open.reason || asks && t.Rows[row].Role == Reason
		at += len(clause)
	}
	open.to = len(ws)
	return append(spans, open)
}

// asks says whether a clause, read alone, is a request or a reason. One that is worded as a statement needs more certainty.
func (t *Table) asks(clause text.Words) (row int, ok bool) {
	const asStatement = 0.92
	p := t.words.read(clause)
	p = t.pooled(t.yielded(p, p))
	row = p.best()
	switch role := t.Rows[row].Role; {
	case role == Aside:
		return row, false
	case role == Reason, role == Retraction, clause.Request():
		return row, p[row] >= understood
	}
	return row, p[row] >= asStatement
}

// head is the span's clause that asks. If none clearly does, it is the last that is in the form of a request, if any.
func (t *Table) head(s span, ws text.Words) text.Words {
	if s.heads != nil {
		return s.heads[0]
	}
	for _, clause := range slices.Backward(ws.Clauses()) {
		if clause.Request() && t.Rows[t.words.read(clause).best()].Role != Aside {
			return clause
		}
	}
	return nil
}

// joins adds a clause to the span if it is part of the same request, and reports whether it is.
func (t *Table) joins(s *span, row int, clause text.Words) bool {
	old, next := t.Rows[s.row], t.Rows[row]
	// Two requests that each name a purchase are about different things: "refund the mug and replace the lamp".
	apart := names(clause) && slices.ContainsFunc(s.heads, names)
	switch {
	case row == s.row:
		s.heads = append(s.heads, clause)
	case next.Role == Retraction:
		s.retracted = s.retracted || !names(clause) // "keep the lamp" only narrows the request
	case old.Role == Retraction:
		s.row, s.heads = row, []text.Words{clause}
	case next.Role == Reason && (old.Writes || old.Role == Reason), slices.Contains(old.Covers, next.Name) && !apart:
	case old.Role == Reason && next.Writes, slices.Contains(next.Covers, old.Name) && !apart:
		s.row, s.heads = row, []text.Words{clause}
	default:
		return false
	}
	return true
}

func names(clause text.Words) bool {
	return slices.ContainsFunc(clause, func(w text.Word) bool { return w.Own || w.Numeric() && len(w.Text) > 2 })
}
