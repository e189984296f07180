package resolve

// position is a place in a list.
type position struct {
	index   int // from 0
	count   int
	fromEnd bool
	dated   bool // "latest" goes by date even where a list was shown
	of      subject
	beside  int  // 1 for the invoice before the one under discussion, -1 for the one after
	other   bool // "the other one"
}

// subject is what a position counts.
type subject int

const (
	ofAnything subject = iota // "the first one"
	ofInvoices                // "the first order"
	ofHistory                 // "my first order"
	ofLines                   // "the first song"
)

func (r *reading) findPositions() {
	ws := r.ws
	for i := 0; i < len(ws); i++ {
		p, end := ws.position(i)
		if n, _ := ws.integer(i); end == i && r.choosesByNumber(i, n) {
			r.add(mention{from: i, to: i + 1, basis: byPosition, position: position{index: n - 1, count: 1}})
		}
		if end == i || !ws[i:end].free() {
			continue
		}
		if n, after := ws.integer(end); n > 1 && ws.at(end).pause == noPause {
			p.count, end = n, after
		}
		if n, after := ws.integer(i - 1); n > 1 && after == i && p.dated && !ws.at(i-1).used { // "my two most recent"
			p.count = n
			ws.use(i-1, i)
		}
		noun := end
		for noun < end+4 && ws.at(noun).used && ws.at(noun).pause == noPause {
			noun++
		}
		switch {
		case ws.follows(noun, invoiceNouns+" thing things "+feeNouns+" "+planNouns):
			if p.of = ofInvoices; ws.is(ws.back(i-1, "very"), "my") {
				p.of = ofHistory
			}
		case ws.follows(noun, lineNouns):
			p.of = ofLines
		case ws.follows(noun, "one ones"):
			ws.use(noun, noun+1)
		case p.beside != 0:
		case ws.at(noun).pause == noPause && !ws.is(noun, "and or please pls"), !ws.leads(i-1, "the my and") && len(ws) > end-i+1:
			continue
		}
		r.add(mention{from: i, to: end, basis: byPosition, position: p})
		i = end - 1
	}
}

// choosesByNumber reports whether the message is "2" or "option 2", in answer to a list that has no such invoice.
func (r *reading) choosesByNumber(i, n int) bool {
	ws := r.ws
	if n < 1 || n > len(r.Offered) || ws[i].used || !ws.leads(i-1, "option number choice") && (i > 0 || len(ws) > 1 && (len(ws) > 2 || !ws.is(1, "please"))) {
		return false
	}
	for _, offer := range r.Offered {
		if string(offer.Invoice) == ws[i].text {
			return false
		}
	}
	return true
}

func (ws words) position(i int) (position, int) {
	const newest = "most recent,latest,newest,newer,recent,later"
	n := ordinal(ws[i].text)
	for _, known := range []struct {
		phrases  string
		position position
	}{
		{"one before last,one before the last,order before last,one before my last one,order before my last one,order before my last,one before my last,next to last,last but one,penultimate", position{index: 1, fromEnd: true, dated: true}},
		{"one before that,one before it,one before,order before that,invoice before that", position{beside: 1}},
		{"one after that,one after it,order after that,invoice after that", position{beside: -1}},
		{newest, position{fromEnd: true, dated: true}},
		{"last,lsat,final,previous,bottom", position{fromEnd: true}},
		{"oldest,earliest,older,earlier", position{dated: true}},
		{"top one,one at the top", position{}},
		{"other", position{other: true}},
	} {
		if size := ws.phrase(i, known.phrases); size > 0 {
			known.position.count = 1
			return known.position, i + size
		}
	}
	if n == 0 {
		return position{}, i
	}
	if size := ws.phrase(i+1, "to last,from last,to the last,last,"+newest); size > 0 {
		return position{index: n - 1, count: 1, fromEnd: true, dated: true}, i + 1 + size
	}
	return position{index: n - 1, count: 1}, i + 1
}

// take is the items at the position in a list that runs from first to last.
func take[T any](p position, list []T) []T {
	from, to := p.index, p.index+p.count
	if p.fromEnd {
		from, to = len(list)-to, len(list)-from
	}
	return list[min(max(from, 0), len(list)):min(max(to, 0), len(list))]
}
