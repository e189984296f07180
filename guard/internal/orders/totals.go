package orders

import (
	"maps"
	"slices"
	"time"

	"countersign/store"
)

// totals reads the running totals of an order's exports. Its span is the part of them that is neither ours nor listed.
type totals struct {
	span
	// rises are the files in which that grew, apart from the order's first.
	rises     []rise
	doubtedAt time.Time
	known     []*known
	// perhaps are ours that the latest total has on one reading only.
	perhaps []store.ActionID
}

type rise struct {
	by store.Cents
	store.Moment
}

func (t *totals) grewAt() (at time.Time) {
	if len(t.rises) > 0 {
		at = t.rises[len(t.rises)-1].At
	}
	return at
}

// known is a refund that a total may or may not have: one of ours that no list has, or a listed one whose dates don't say.
type known struct {
	claim  store.Claim
	listed *listing
	// inside is set once totals are known to have it, and absent once one that should have had it couldn't.
	inside, absent bool
}

func (k *known) amount() store.Cents {
	if k.listed != nil {
		return k.listed.Amount
	}
	return k.claim.Amount
}

// possible says whether a file can have it, and expected whether it is likely to.
func (k *known) possible(seen store.Sighting) bool {
	if k.listed != nil {
		_, sure := k.listed.inside(seen)
		return !sure
	}
	return before(earliest(k.claim), seen.Moment)
}

func (k *known) expected(seen store.Sighting) bool {
	return k.possible(seen) && (k.listed != nil || before(sent(k.claim), seen.Moment))
}

// due says whether a file is certainly from after the billing system carried it out.
func (k *known) due(seen store.Sighting) bool {
	settled := k.claim.Payout.SettledAt
	return k.possible(seen) && !k.absent && !settled.IsZero() && !seen.After.Before(settled.Truncate(time.Second))
}

// overtaken says whether a file has an order from after the billing system told us that it had paid. A file's figures can
// lag behind its time, but not behind its own rows, so it then has this too if it has room.
func (k *known) overtaken(seen store.Sighting) bool {
	return !k.claim.Payout.ByHand && seen.Newest.After(k.claim.Payout.SettledAt)
}

func readTotals(s Sources, ours []store.Claim, listed []listing) (t totals) {
	for _, c := range ours {
		if !slices.ContainsFunc(listed, func(r listing) bool { return r.ours == c.Action }) {
			t.known = append(t.known, &known{claim: c})
		}
	}
	for _, r := range listed {
		t.known = append(t.known, &known{listed: &r})
	}
	first := true
	replay(s, sameTotal, t.confirm, func(seen store.Sighting) {
		was := t.most
		if seen.Refunded != nil {
			t.see(seen, *seen.Refunded-listedBy(seen, listed))
		} else if seen.Live { // it lists every refund
			t.confirm(store.Confirmation{})
		}
		if t.most > was && !first {
			t.rises = append(t.rises, rise{t.most - was, seen.Moment})
		}
		first = false
	})
	return t
}

func sameTotal(a, b store.Sighting) bool {
	return b.Refunded == nil || a.Refunded != nil && *a.Refunded == *b.Refunded
}

// listedBy adds up the listed refunds that are from before a file.
func listedBy(seen store.Sighting, listed []listing) (sum store.Cents) {
	for _, r := range listed {
		if inside, _ := r.inside(seen); inside {
			sum += r.Amount
		}
	}
	return sum
}

func (t *totals) confirm(c store.Confirmation) {
	t.span, t.perhaps = span{c.Outside, c.Outside}, nil
	for _, k := range t.known {
		k.inside = k.listed != nil && k.inside || slices.Contains(c.Inside, k.claim.Action)
	}
}

// see takes in one file's total, from which the listed refunds have been taken.
func (t *totals) see(seen store.Sighting, rest store.Cents) {
	take := func(refunds ...*known) {
		for _, k := range refunds {
			k.inside, rest = true, rest-k.amount()
		}
	}
	open := func(test func(*known, store.Sighting) bool) []*known {
		return slices.DeleteFunc(slices.Clone(t.known), func(k *known) bool { return k.inside || !test(k, seen) })
	}
	take(slices.DeleteFunc(slices.Clone(t.known), func(k *known) bool { return !k.inside || !k.possible(seen) })...)

	// A total that grows by exactly what was sent is that.
	if exact, sum := fullest(open((*known).expected), rest-t.most); sum == rest-t.most {
		take(exact...)
	}
	// A doubt ends with a file that is certainly later, and that fits the reading with more left.
	wasDoubted := t.doubted()
	ends := seen.Live || wasDoubted && seen.After.After(t.doubtedAt) && max(rest, 0) >= t.least
	// What was refunded outside stays so, unless the total says that some of it has failed: it fell, or is now only ours.
	due, floor := open((*known).due), t.least
	if all, sum := fullest(due, rest); rest < floor || rest != t.most && sum == rest && len(all) == len(due) {
		floor = 0
	}
	for _, k := range due {
		k.absent = k.amount() > rest-floor
		if !k.absent && (ends || k.overtaken(seen)) {
			take(k)
		}
	}
	if rest = max(rest, 0); ends || rest > t.most {
		t.most = rest
	}
	perhaps, sum := fullest(open((*known).possible), rest-floor)
	t.least, t.perhaps = rest-sum, actions(perhaps)
	if t.doubted() && (!wasDoubted || ends) {
		t.doubtedAt = seen.At
	}
}

// lacks says whether a total that should have had one of ours didn't.
func (t *totals) lacks(id store.ActionID) bool {
	return slices.ContainsFunc(t.known, func(k *known) bool { return k.claim.Action == id && k.absent && !k.inside })
}

// absorbed lists ours that the totals have.
func (t *totals) absorbed() []store.ActionID {
	return actions(slices.DeleteFunc(slices.Clone(t.known), func(k *known) bool { return !k.inside }))
}

func actions(refunds []*known) (ids []store.ActionID) {
	for _, k := range refunds {
		if k.claim.Action != "" {
			ids = append(ids, k.claim.Action)
		}
	}
	return ids
}

// maxSums bounds the search in fullest. Past it, only sums that go on from the largest so far are tried.
const maxSums = 1024

// fullest picks the refunds that come nearest to an amount without passing it, and among equals the earliest.
func fullest(refunds []*known, room store.Cents) (picked []*known, sum store.Cents) {
	// last has, for each sum that can be made, the refund that completes it.
	last := map[store.Cents]*known{0: nil}
	for _, k := range refunds {
		from := []store.Cents{sum}
		if len(last) < maxSums {
			from = slices.Collect(maps.Keys(last))
		}
		for _, part := range from {
			whole := part + k.amount()
			if _, made := last[whole]; !made && whole <= room {
				last[whole], sum = k, max(sum, whole)
			}
		}
	}
	for rest := sum; rest > 0; rest -= last[rest].amount() {
		picked = append(picked, last[rest])
	}
	return picked, sum
}

// Alike says whether two balances would read any further file in the same way.
func (b Balance) Alike(other Balance) bool {
	same := func(x, y *known) bool { return x.inside == y.inside && x.absent == y.absent }
	return b.captured == other.captured && b.totals.span == other.totals.span && slices.EqualFunc(b.totals.known, other.totals.known, same)
}
