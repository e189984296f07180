package simulation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// Property is something that must never be so.
type Property string

// The four properties, and what else can end a run.
const (
	Overpaid        Property = "paid beyond what the files had shown to be left"
	PaidTwice       Property = "paid twice"
	OutOfStep       Property = "figures differ from the biller's"
	NeedlessWarning Property = "a needless warning"
	GateError       Property = "the gate gave an error"
)

// Result is how a history went.
type Result struct {
	// Broken has, for each property that was broken, the first time that it was.
	Broken map[Property]string
	// Story tells each step that did something.
	Story []string
	// Done counts those steps. Payments and CalmCards count the times that the oracles had something to check.
	Done                map[Kind]int
	Payments, CalmCards int
}

// String is the story, with what was broken in its place.
func (r Result) String() string { return strings.Join(r.Story, "\n") }

// run is one history being played.
type run struct {
	History
	Result
	ctx     context.Context
	config  guard.Config
	gate    *guard.Gate
	channel Channel
	now     time.Time
	serial  int

	orders   [ordersInShop]*Order
	exports  []export
	requests []*request
	// byAction has the request that each action answers.
	byAction map[store.ActionID]*request
	shown    [ordersInShop]shown
	backup   *backup
}

type backup struct {
	data  []byte
	shown [ordersInShop]shown
}

// Start is when every history begins. Its clock moves on by a few minutes with each step.
var Start = time.Date(2026, time.March, 2, 14, 0, 0, 0, time.UTC)

// Run plays a history on a new store, at a place that must be empty, and then lets the exports catch up.
func Run(ctx context.Context, h History, place guard.Config, channel Channel) Result {
	r := &run{History: h, ctx: ctx, config: place, channel: channel, now: Start, byAction: map[store.ActionID]*request{}}
	r.Result = Result{Broken: map[Property]string{}, Done: map[Kind]int{}}
	r.config.Clock = func() time.Time { return r.now }
	r.say("seed %d: %s; --as-of is given: %t; refunds are dated by day: %t", h.Seed, h.Exports, h.Dated, h.DaysOnly)
	if err := r.play(); err != nil {
		r.broke(GateError, "%v", err)
	}
	return r.Result
}

func (r *run) play() (err error) {
	if r.gate, err = createStore(r.config); err != nil {
		return err
	}
	defer r.gate.Close()
	for _, step := range r.Steps {
		if err := r.take(step); err != nil {
			return fmt.Errorf("%s: %w", step.Kind, err)
		}
	}
	if err := r.catchUp(); err != nil {
		return err
	}
	verdict, err := r.gate.Verify(r.ctx, guard.Verification{})
	if err == nil && verdict.Fault != "" {
		err = errors.New(verdict.Fault)
	}
	return err
}

func (r *run) take(step Step) (err error) {
	r.now = r.now.Add(7 * time.Minute)
	told := len(r.Story)
	switch step.Kind {
	case ExportOrders, ExportLists:
		r.export(step.Kind == ExportLists)
	case Import, ImportOld, ImportPasted, ImportDamaged:
		err = r.deliver(step)
	case AskAmount, AskUnits, AskRest, AskAgain:
		err = r.ask(step)
	case Review:
		err = r.review(step)
	case Pay, PayFails, PayHangs, PayUnheard:
		err = r.pay(step.Kind)
	case LeadLooks:
		err = r.leadLooks(step.N%2 == 0)
	case BackUp:
		err = r.backUp()
	case Restore:
		err = r.restore()
	default:
		r.inShop(step)
	}
	if len(r.Story) > told {
		r.Done[step.Kind]++
	}
	return err
}

func (r *run) say(format string, args ...any) {
	r.Story = append(r.Story, r.now.Format("Mon 15:04 ")+fmt.Sprintf(format, args...))
}

func (r *run) broke(property Property, format string, args ...any) {
	if what := fmt.Sprintf(format, args...); r.Broken[property] == "" {
		r.Broken[property] = what
		r.say("BROKEN, %s: %s", property, what)
	}
}

// next numbers whatever needs a name of its own.
func (r *run) next() int {
	r.serial++
	return r.serial
}

// inShop takes a step that the gate doesn't see.
func (r *run) inShop(step Step) {
	var o *Order
	var what string
	switch before, placing := r.orders[step.Order], step.Kind == Place || step.Kind == Authorise; {
	case placing && before == nil:
		o = newOrder(step, r.now)
		what = fmt.Sprintf("is placed, for %s with %s captured: %v", dollars(o.Total()), dollars(o.Captured), o.Lines)
	case !placing && before != nil:
		o = before.clone()
		what = r.change(o, step)
	}
	if what == "" || !r.channel.Mirror(step.Kind, o) {
		return
	}
	o.edition++
	r.orders[step.Order] = o
	r.say("%s %s", o.Name, what)
	if step.Kind == FailRefund || step.Kind == AddItem || step.Kind == EditDown || step.Kind == Void {
		r.shown[step.Order].troubled = true
	}
}

func (r *run) export(lists bool) {
	r.exports = append(r.exports, r.snapshot(lists))
	r.say("export %d is made, of the %s", len(r.exports), map[bool]string{false: "orders", true: "lists"}[lists])
}

func (r *run) deliver(step Step) error {
	if len(r.exports) == 0 {
		return nil
	}
	at := len(r.exports) - 1
	if step.Kind == ImportOld {
		at = step.N % len(r.exports)
	}
	e := r.exports[at]
	if r.channel.Live() {
		r.say("the store is synced")
		r.see(r.snapshot(false), r.now)
		r.see(r.snapshot(true), r.now)
		return r.channel.Deliver(r.ctx, r.gate, File{})
	}
	files, claimed, dated, how := e.files(r.History), e.at, r.Dated, ""
	switch earlier := r.exports[step.N%len(r.exports)]; {
	case len(files) == 0:
		return nil
	case step.Kind == ImportOld && step.N/100%2 == 0:
		claimed, dated, how = r.now, false, ", as a copy that was saved just now"
	case step.Kind == ImportPasted && !e.lists && !earlier.lists && len(earlier.files(r.History)) > 0:
		files[0].Text += earlier.files(r.History)[0].Text
		how = fmt.Sprintf(", with export %d pasted under it", step.N%len(r.exports)+1)
		r.seePasted(earlier)
	case step.Kind == ImportDamaged && !e.lists && e.orders[step.Order] != nil:
		files[0].Text, how = damage(files[0].Text, e.orders[step.Order]), ", with a bad cell in "+e.orders[step.Order].Name
		e.orders[step.Order], r.shown[step.Order].troubled = nil, true
	}
	r.say("export %d is imported%s", at+1, how)
	r.see(e, claimed)
	for _, file := range files {
		file.SavedAt, file.Dated = claimed, dated
		if err := r.channel.Deliver(r.ctx, r.gate, file); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) backUp() error {
	var data bytes.Buffer
	_, err := r.gate.Backup(r.ctx, Lead, &data, false)
	r.backup = &backup{data: data.Bytes()}
	for i, s := range r.shown {
		r.backup.shown[i] = s.clone()
	}
	r.say("the store is backed up")
	return err
}

// restore gives up the files that came since the backup. What was paid since stays paid.
func (r *run) restore() error {
	if r.backup == nil {
		return nil
	}
	for i, s := range r.backup.shown {
		r.shown[i] = s.clone()
		r.shown[i].troubled = true
	}
	r.say("the backup is restored, with --accept-loss")
	_, err := guard.Restore(r.ctx, r.config, bytes.NewReader(r.backup.data), guard.Restoring{By: Lead, AcceptLoss: true})
	return err
}

// catchUp is two quiet days. Each day the outbox is cleared, the shop makes a sale, and everything is exported and
// imported. Without --as-of, only that sale tells a new export from a copy of an old one.
func (r *run) catchUp() error {
	r.say("-- the exports catch up")
	done := r.Done
	defer func() { r.Done = done }()
	r.Done = map[Kind]int{}
	for sale := busyOrders; sale < ordersInShop; sale++ {
		r.now = r.now.Add(24 * time.Hour)
		for _, step := range []Step{
			{Kind: Pay}, {Kind: LeadLooks, N: 1}, {Kind: Place, Order: sale}, {Kind: ExportOrders}, {Kind: Import}, {Kind: ExportLists}, {Kind: Import},
		} {
			if err := r.take(step); err != nil {
				return fmt.Errorf("%s: %w", step.Kind, err)
			}
		}
	}
	return r.compareBooks()
}
