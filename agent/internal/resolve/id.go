package resolve

import (
	"slices"
	"strings"

	"countersign/store"
)

const idLabels = "invoice invoices inv order orders purchase receipt bill transaction rechnung factura facture fatura"

// idKeys are the ways to write an id: INV-0042 as inv0042, 0042 or 42.
func idKeys(id string) []string {
	key := strings.TrimPrefix(split(id).key(), "#")
	number := strings.TrimLeft(key, "abcdefghijklmnopqrstuvwxyz")
	if !digits(number) {
		return []string{key}
	}
	return []string{key, number, strings.TrimLeft(number, "0")}
}

// idLabel is the noun that introduces the number at i, as in "order no. 404", or "#", or nothing.
func (ws words) idLabel(i int) string {
	at := i - 1
	for at > i-4 && ws.is(at, "# no nr num number id") || ws.is(at, "is was") && ws.is(at-1, "number id") && at == i-1 {
		at--
	}
	switch {
	case ws.is(at, idLabels+" "+itemNouns) && ws.at(at+1).pause != fullStop:
		return ws[at].text
	case ws.is(i-1, "#"):
		return "#"
	}
	return ""
}

// findIDs reads the numbers that are labelled as ids, with those listed after them, or else the bare ones.
func (r *reading) findIDs(labelled bool) {
	invoices, lines := map[string][]int{}, map[string][]spot{}
	for i, invoice := range r.Invoices {
		for _, key := range slices.Compact(idKeys(string(invoice.ID))) {
			invoices[key] = append(invoices[key], i)
		}
		for j, line := range invoice.Lines {
			key := split(string(line.ID)).key()
			lines[key] = append(lines[key], spot{i, j})
		}
	}
	ws, listEnd, listLabel := r.ws, -2, ""
	for i := 0; i < len(ws); i++ {
		from, to := i, i+1
		for end := i + 2; end <= min(i+4, len(ws)); end++ { // an id with a prefix is several words
			if key := ws[i:end].key(); !numeric(key) && invoices[key] != nil || ws[end-1].lead == '-' && lines[key] != nil {
				to = end
			}
		}
		key, label := ws[from:to].key(), ws.idLabel(i)
		_, request := ws.requestNumber(i)
		if !ws[from:to].free() || request || !strings.ContainsFunc(key, isDigit) || ordinal(key) > 0 || strings.ContainsAny(key, ":/") || ws.measures(from, to, label) {
			continue
		}
		if label == "" && ws[i].pause != fullStop && (i == listEnd || i == listEnd+1 && ws.is(i-1, "and or")) && !ws.follows(to, "of") {
			if _, dateEnd := ws.date(i, r.Now); dateEnd == i || is(listLabel, "lines invoices orders") && dateEnd == to && digits(key) {
				label = listLabel
			}
		}
		if labelled != (label != "") {
			continue
		}
		for _, id := range strings.Split(key, ",") {
			m := mention{from: from, to: to, basis: byID, invoices: invoices[id]}
			if m.invoices == nil && labelled {
				m.invoices = invoices[strings.TrimLeft(id, "0")]
			}
			if lines[id] != nil && (is(label, itemNouns) || m.invoices == nil && !is(label, idLabels) && (labelled || len(id) > 2)) {
				m.basis, m.invoices, m.lines, m.count = byTitle, nil, lines[id], 1
			} else if is(label, itemNouns) {
				m.basis, m.invoices = byTitle, nil
			}
			m.unknown = m.invoices == nil && m.lines == nil
			if labelled || r.bareID(&m, id) {
				r.add(m)
				listEnd, listLabel = to, label
			}
		}
		i = to - 1
	}
}

// measures reports whether a number counts something, as in "my order 2 days ago" or "I order 3 songs".
func (ws words) measures(from, to int, label string) bool {
	if ws.follows(to, "day days week weeks month months year years hour hours minute minutes times % percent am pm") {
		return true
	}
	small := len(ws[from].text) <= 2
	return small && !is(label, "invoice inv #") && ws.follows(to, lineNouns+" "+invoiceNouns+" of more") && ws.at(to).text != "charge" ||
		label == "" && ws.follows(to, "credit")
}

// bareID decides whether a number without a label is an id. The smaller it is, the more its place must say so.
func (r *reading) bareID(m *mention, id string) bool {
	ws := r.ws
	if ws.leads(m.from-1, "error code http ending version room windows ios iphone") || ws.phrase(m.from-2, "ending in,ends in,ending with") > 0 || ws.follows(m.to, "error errors") {
		return false
	}
	placed := ws.at(m.from).pause != noPause || ws.leads(m.from-1, askingVerbs+" for on of about from and or show see open like want up me view check at in meant mean not its is was but except just only")
	ends := ws.at(m.to).pause != noPause || ws.is(m.to, "and or please pls too instead then for refunded "+auxiliaries)
	switch {
	case !numeric(id):
		return !m.unknown
	case len(id) <= 2:
		m.guess = len(ws) > 1
		return ends && (placed && !m.unknown || len(ws) == 1 || ws.leads(m.from-1, askingVerbs))
	case m.unknown && (!placed || !digits(id) || !ends && len(r.mentions) > 0):
		r.guess = true
		return false
	}
	m.guess = m.unknown && !ends
	return true
}

// InvoiceNumbers lists the numbers that the text labels as invoices or orders, whoever's they are.
func InvoiceNumbers(text string) []store.InvoiceID {
	r := &reading{ws: split(text)}
	r.ws.sums("")
	r.findIDs(true)
	var ids []store.InvoiceID
	for _, m := range r.mentions {
		if m.basis == byID {
			for id := range strings.SplitSeq(r.ws[m.from].raw, ",") {
				ids = append(ids, store.InvoiceID(id))
			}
		}
	}
	return slices.Compact(ids)
}

// stepAside reads "the order before 299" as the invoice next to that one.
func (r *reading) stepAside() {
	for i, m := range r.mentions {
		at := r.ws.back(m.from-1, "# number "+idLabels)
		if m.basis != byID || len(m.invoices) != 1 || !r.ws.is(at, "before after") || !r.ws.leads(at-1, "one buy "+invoiceNouns) {
			continue
		}
		next := m.invoices[0] + 1
		if r.ws.is(at, "after") {
			next -= 2
		}
		r.mentions[i].invoices = both(r.invoicesWhere(func(store.Invoice) bool { return true }), []int{next})
	}
}
