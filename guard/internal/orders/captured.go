package orders

import (
	"time"

	"countersign/store"
)

// readCaptured follows what was collected through an order's sightings. A fall is believed at once. A rise, other than
// the first capture, is what an older export looks like too, so it takes a second file or a lead.
func readCaptured(s Sources) (captured span) {
	var voided bool
	var doubtedAt time.Time
	replay(s, sameCapture, func(c store.Confirmation) { captured = span{c.Captured, c.Captured} }, func(seen store.Sighting) {
		said, says := capturedIn(seen)
		voided = voided || seen.Payment == store.PaymentVoided
		first := captured.most == 0 && !voided
		repeated := captured.doubted() && said.least <= captured.most && seen.After.After(doubtedAt)
		switch {
		case !says:
		case first || repeated || seen.Live || said.least <= captured.least:
			captured = said
		case captured.most != said.most:
			captured.most, doubtedAt = said.most, seen.At
		}
	})
	return captured
}

// capturedIn is what a file says was collected. That an order is unpaid doesn't undo a capture, so it says nothing.
func capturedIn(seen store.Sighting) (said span, says bool) {
	collected := max(seen.Total-seen.Uncaptured, 0)
	switch seen.Payment {
	case store.PaymentVoided:
		return span{}, true
	case store.PaymentUnpaid:
		return span{}, false
	case store.PaymentPartial:
		return span{collected, collected}, collected > 0
	}
	return span{collected, seen.Total}, true
}

func sameCapture(a, b store.Sighting) bool {
	return a.Payment == b.Payment && a.Total == b.Total && a.Uncaptured == b.Uncaptured
}

// replay goes through an order's sightings, with a lead's confirmation in its place among them. After it, a file that
// says only what the lead had already seen is passed over.
func replay(s Sources, same func(a, b store.Sighting) bool, confirm func(store.Confirmation), see func(store.Sighting)) {
	c, sightings := s.Confirmation, s.History.Sightings
	if c.Invoice == "" {
		for _, seen := range sightings {
			see(seen)
		}
		return
	}
	var last store.Sighting
	for _, seen := range sightings {
		if seen.Batch <= c.Batch {
			last = seen
			see(seen)
		}
	}
	confirm(c)
	unchanged := true
	for _, seen := range sightings {
		if seen.Batch <= c.Batch || seen.At.Before(last.At) {
			continue
		}
		if unchanged = unchanged && !seen.Live && same(last, seen); !unchanged {
			see(seen)
		}
	}
}
