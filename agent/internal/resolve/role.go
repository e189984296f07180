package resolve

import (
	"slices"

	"countersign/agent/internal/text"
)

// role is what the customer wants done with something that they mention.
type role uint8

const (
	background role = iota // "I ordered a lamp"
	wanted                 // "refund the lamp", "the lamp is broken"
	kept                   // "not the lamp", "the lamp is fine"
)

const (
	actions   = "REFUND REFUNDED RETURN REPLACE CANCEL WAIVE REMOVE"
	faults    = "BROKEN MISSING MISTAKE UNWANTED FIT too"
	exclusion = "except excluding besides apart other aside not without minus"
	// between can stand between a verb and its object.
	between = determiners + " of for on from than just only both all and other COLOUR SIZE BROKEN FILLER COURTESY me back pair pairs"
)

// roles parts the mentions into what is wanted and what is kept. Those in the background are wanted if nothing else is.
func (s *search) roles(mentions []mention) (want, keep []mention) {
	var rest []mention
	for _, m := range mentions {
		switch s.role(&m) {
		case wanted:
			want = append(want, m)
		case kept:
			keep = append(keep, m)
		default:
			rest = append(rest, m)
		}
	}
	if want == nil {
		want, rest = slices.DeleteFunc(rest, func(m mention) bool { return overlaps(m, keep) }), nil
		s.Doubt = s.Doubt || len(want) > 1 && !s.listed(want) || want != nil && keep != nil
	}
	// "The song is useless" adds nothing to a song that has been named.
	specific := slices.DeleteFunc(slices.Concat(want, rest), func(m mention) bool { return m.generic || m.weak })
	for i, m := range want {
		if at := slices.IndexFunc(specific, func(other mention) bool { return overlaps(m, []mention{other}) }); (m.generic || m.weak) && at >= 0 {
			want[i] = specific[at]
		}
	}
	s.Doubt = s.Doubt || slices.ContainsFunc(rest, func(m mention) bool { return !m.generic && !overlaps(m, want) && !overlaps(m, keep) })
	// With two things at fault, "refund the lamp" may or may not be all that is wanted.
	objects := slices.DeleteFunc(slices.Clone(want), func(m mention) bool { return !m.object })
	s.Doubt = s.Doubt || len(objects) > 0 && slices.ContainsFunc(want, func(m mention) bool { return !overlaps(m, objects) })
	s.Doubt = s.Doubt || slices.ContainsFunc(slices.Concat(want, keep), s.besideUnknown)
	if len(want) == 0 {
		return nil, keep
	}
	return want, keep
}

// besideUnknown says whether a mention is listed with something that has no known name: "the lamp and the light".
func (s *search) besideUnknown(m mention) bool {
	unknown := func(i int) bool {
		w := s.ws.At(i)
		return w.Text != "" && !s.used[i] && w.Concept == "" && (!w.Everyday || s.ws.Is(i-1, determiners) && !s.ws.Is(i, "rest other others money box"))
	}
	after, before := m.to+1, s.countOf(m).from-1
	for s.ws.Is(after, determiners+" both all of COLOUR SIZE") || s.ws.At(after).Numeric() || s.ws.Is(after, "two three four") {
		after++
	}
	return s.ws.Is(m.to, "and") && after > m.to+1 && unknown(after) || s.ws.Is(before, "and") && s.ws.Before(before-1, 2).Has(determiners) && unknown(before-1)
}

func overlaps(m mention, others []mention) bool {
	return slices.ContainsFunc(others, func(other mention) bool {
		return slices.ContainsFunc(other.spots, func(at spot) bool { return slices.Contains(m.spots, at) })
	})
}

// listed says whether the mentions stand together, as in "the lamp, the rug and the mugs".
func (s *search) listed(mentions []mention) bool {
	for i := 1; i < len(mentions); i++ {
		for at := mentions[i-1].to; at < mentions[i].from; at++ {
			if !s.skippable(at) {
				return false
			}
		}
	}
	return true
}

func (s *search) skippable(i int) bool {
	_, end := s.ws.Integer(i)
	return s.used[i] || end > i || s.ws.Is(i, between) || !s.ws[i].Everyday && s.ws[i].Concept == ""
}

// role looks at the verb before a mention, and at what is said of it afterwards.
func (s *search) role(m *mention) role {
	verb, direct := m.from-1, true
	for ; verb >= 0 && s.skippable(verb) && s.ws[verb+1].Pause != text.Stop; verb-- {
		if s.ws[verb+1].Pause == text.Comma && !s.used[verb] {
			break
		}
		direct = direct && !s.ws.Is(verb, "and") && s.ws[verb+1].Pause == text.NoPause
	}
	direct = direct && s.ws.At(verb+1).Pause == text.NoPause
	governed, said := background, s.predicate(m.to)
	switch negated := verb >= 0 && s.ws.Negated(verb); {
	case s.ws.At(verb+1).Pause != text.NoPause && !s.ws.Is(verb, actions+" KEEP"), s.ws.At(verb+1).Pause == text.Stop:
	case s.ws.Is(verb, "KEEP GOOD love like") && negated, s.ws.Is(verb, "want need get receive") && negated:
		governed = wanted
	case s.ws.Is(verb, actions) && negated, s.ws.Is(verb, "KEEP love"):
		governed = kept
	case s.ws.Is(verb, actions+" send MISSING"):
		governed, m.object = wanted, s.ws.Is(verb, actions+" send")
	case s.ws.Is(verb, exclusion), s.ws.Is(verb, "but") && said == background && s.ws[:verb].Has("all everything whole"):
		// "Everything is fine except the lamp" picks the lamp.
		if governed = kept; s.ws.Before(verb, 3).Has("GOOD arrived came KEEP") && !s.ws.Is(verb, "not") {
			governed = wanted
		}
	}
	if governed == background || !direct && said != background {
		m.object = false
		return said
	}
	return governed
}

// predicate is the role that the rest of the clause gives to the mention that ends before i.
func (s *search) predicate(i int) role {
	for i < len(s.ws) && s.skippable(i) && !s.ws.Is(i, "BROKEN") && (s.ws[i].Pause == text.NoPause || s.used[i]) {
		i++
	}
	clause := s.ws.After(i, 7)
	if i > 0 && s.ws.Is(i-1, "and") && clause.Is(0, actions+" KEEP i id im") { // "the lamp and return the rug"
		return background
	} else if end := clause.Find(text.Joiners); end >= 0 {
		clause = clause[:end]
	}
	switch good := clause.Find("GOOD KEEP works work fits stay stays"); {
	case good >= 0 && !clause.Negated(good) && !clause.Has(faults):
		return kept
	case clause.Has(faults + " " + actions + " NOT back"):
		return wanted
	}
	return background
}
