package books

import (
	"strings"
	"time"

	"countersign/store"
)

// advancePayout is a payout after one more event.
func advancePayout(p store.Payout, r store.Record, batch int64) store.Payout {
	before := p
	switch r.Type {
	case store.EventPayoutStarted:
		p.Uncertain = p.Uncertain || p.State == store.PayoutUnknown
		p.State, p.Attempts, p.Result = store.PayoutUnknown, p.Attempts+1, ""
	case store.EventPayoutFailed:
		p.State, p.Result = store.PayoutFailed, r.Text
	case store.EventPayoutUnknown, store.EventPayoutPending:
		p.State, p.Result = store.PayoutUnknown, r.Text
	case store.EventSettled:
		p.State, p.Result = store.PayoutSettled, r.Text
	case store.EventVoided:
		p.State = store.PayoutVoided
	case store.EventPayoutStopped, store.EventPayoutRetried:
	default:
		return p
	}
	if r.Version > 1 {
		follow(&p, before, r, store.Moment{At: r.At, Batch: batch})
	}
	return p
}

// follow keeps what format 2 added: when the money may have left, and why the payout waits.
func follow(p *store.Payout, before store.Payout, r store.Record, now store.Moment) {
	p.Stopped, p.Causes = false, ""
	switch r.Type {
	case store.EventPayoutStopped:
		p.Stopped, p.Causes, p.Result = true, strings.Join(r.Causes, ","), r.Text
	case store.EventPayoutRetried:
		p.Cleared, p.Result = strings.Join(r.Causes, ","), r.Text
	case store.EventPayoutFailed:
		if before.State == store.PayoutSettled {
			p.Reversed, p.Uncertain, p.Cleared = true, false, ""
		}
		p.Pending, p.SettledAt = false, time.Time{}
		if !p.Uncertain {
			p.Sent, p.ByHand = store.Moment{}, false
		}
	case store.EventVoided:
		p.Pending, p.Uncertain = false, before.MayHaveLeft()
	case store.EventSettled:
		p.ByHand, p.Pending, p.SettledAt = before.Sent.At.IsZero(), false, r.At
		fallthrough
	default:
		if p.Pending = p.Pending || r.Type == store.EventPayoutPending; p.Sent.At.IsZero() {
			p.Sent = now
		}
	}
}
