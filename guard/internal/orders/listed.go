package orders

import (
	"cmp"
	"slices"
	"time"

	"countersign/store"
)

// listing is a listed refund, with whose it is.
type listing struct {
	store.ListedRefund
	// ours is the claim that it is the shop's record of, and outside is the part of it that no claim counts.
	ours    store.ActionID
	outside store.Cents
	// since is the soonest that ours can have been made, whatever date the list gives it.
	since store.Moment
}

// inside says whether a file's total has it, and sure whether the dates settle that. They don't for a refund that was listed
// later, with no time, on the file's own day.
func (l listing) inside(seen store.Sighting) (inside, sure bool) {
	switch {
	case seen.Batch == 0 || l.At.After(seen.At) || l.ours != "" && !before(l.since, seen.Moment):
		return false, true
	case l.failed():
		return false, seen.At.After(l.FailedAt)
	}
	sure = l.Batch <= seen.Batch || !latest(l.ListedRefund).After(seen.At)
	return sure, sure
}

// latest is the end of a refund's day, if it has a date with no time.
func latest(r store.ListedRefund) time.Time {
	if hour, minute, second := r.At.Clock(); hour+minute+second == 0 {
		return r.At.Add(24 * time.Hour)
	}
	return r.At
}

func (l listing) failed() bool { return !l.FailedAt.IsZero() }

// match pairs listed refunds with our own, each at most once: first by name, then by amount.
func match(s Sources, ours []store.Claim) []listing {
	listed := make([]listing, len(s.History.Refunds))
	for i, r := range s.History.Refunds {
		if listed[i].ListedRefund = r; !listed[i].failed() {
			listed[i].outside = r.Amount
		}
	}
	if len(listed) == 0 {
		return nil
	}
	pair := func(c store.Claim, fits func(listing) bool) bool {
		i := slices.IndexFunc(listed, func(r listing) bool { return r.ours == "" && !r.failed() && fits(r) })
		if i < 0 {
			return false
		}
		listed[i].since = cmp.Or(earliest(c), c.Applied)
		// A refund that crossed an exchange rate can be a little off.
		if listed[i].ours, listed[i].outside = c.Action, listed[i].Amount-c.Amount; listed[i].outside <= c.Amount/100 {
			listed[i].outside = 0
		}
		return true
	}
	var unnamed []store.Claim
	for _, c := range ours {
		reference := ""
		if hasReference(c) {
			reference = s.Reference(c)
		}
		if !pair(c, func(r listing) bool { return r.Ours == c.Action || r.ID != "" && r.ID == reference }) {
			unnamed = append(unnamed, c)
		}
	}
	for _, c := range unnamed {
		pair(c, func(r listing) bool { return mayBe(r.ListedRefund, c) })
	}
	return listed
}

func reversed(s Sources, ours []store.Claim, listed []listing) (ids []store.ActionID) {
	for _, c := range ours {
		stands := slices.ContainsFunc(listed, func(r listing) bool { return r.ours == c.Action })
		failed := func(r listing) bool {
			// The billing system keeps listing an attempt that failed, though a later one or a person has since paid.
			since := r.Ours == c.Action && !r.Live && r.FailedAt.After(c.Payout.SettledAt)
			return r.failed() && (r.ID != "" && r.ID == s.Reference(c) || since)
		}
		if c.Payout.State == store.PayoutSettled && !c.Lost && !stands && slices.ContainsFunc(listed, failed) {
			ids = append(ids, c.Action)
		}
	}
	return ids
}

func hasReference(c store.Claim) bool {
	return c.Payout.State == store.PayoutSettled && c.Payout.Result != ""
}

// mayBe says whether a listed refund that doesn't name a claim can be it all the same.
func mayBe(r store.ListedRefund, c store.Claim) bool {
	namesDiffer := r.Ours != "" || r.ID != "" && hasReference(c) || r.Live && c.Payout.MayHaveLeft()
	return r.Amount == c.Amount && !namesDiffer && before(earliest(c), store.Moment{At: latest(r), Batch: r.Batch})
}

// sent is when a claim's money is known to have been on its way. In a ledger store, that is when it was applied.
func sent(c store.Claim) store.Moment {
	if c.Payout.State == "" {
		return c.Applied
	}
	return c.Payout.Sent
}

// earliest is the soonest that it can have been.
func earliest(c store.Claim) store.Moment {
	if c.Payout.ByHand {
		return c.Applied
	}
	return sent(c)
}

// before says whether something of ours happened before a file was made. A file's time may have been cut to the second.
func before(ours, file store.Moment) bool {
	if file.At.Nanosecond() == 0 {
		ours.At = ours.At.Truncate(time.Second)
	}
	return !ours.At.IsZero() && ours.Batch < file.Batch && !ours.At.After(file.At)
}
