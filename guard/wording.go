package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/guard/internal/wording"
	"countersign/store"
)

// MaxWording is the most bytes in the owner's wording.
const MaxWording = wording.MaxSize

const wordingPage store.PageName = "wording"

// Reason is a code that a reviewer gives for a decision.
type Reason struct {
	Code  store.Reason
	Means string
	// Told is what the customer reads when it is the reason for a refusal.
	Told string
	// For is the menu that offers it: Approve, Reject, or empty for both. Any code is accepted with any decision.
	For Choice
}

// Reasons lists the codes that every store has, those for refusing first.
func Reasons() []Reason {
	return []Reason{
		{"outside_window", "asked for too late", "The purchase is outside our refund window.", Reject},
		{"not_eligible", "not covered by the policy", "It isn't covered by our policy.", Reject},
		{"no_fault", "nothing is wrong with it", "We found nothing wrong with the purchase.", Reject},
		{"disputed", "the bank is handling it", "The charge is being handled through a dispute with your bank.", Reject},
		{"already_resolved", "it was put right another way", "It has been put right another way.", Reject},
		{"abuse", "part of a pattern of claims", "", Reject},
		{"final_sale", "sold as not returnable", "It was sold as a final sale, which we can't take back.", Reject},
		{"delivered", "the carrier says that it arrived", "The carrier's records show that it was delivered.", Reject},
		{"unverified", "we can't confirm who is asking", "We couldn't confirm the details of this request.", Reject},
		{"defective", "the item is faulty", "", Approve},
		{"damaged", "it was damaged on the way", "", Approve},
		{"not_received", "it never arrived, or was missing", "", Approve},
		{"wrong_item", "we sent the wrong thing", "", Approve},
		{"returned", "it came back, or will", "", Approve},
		{"changed_mind", "no longer wanted, and in time", "", Approve},
		{"duplicate", "charged twice", "", Approve},
		{"goodwill", "a gesture", "", Approve},
		{"other", "see the note", "", ""},
	}
}

// SavedReply is a sentence of the owner's that a reviewer can pick.
type SavedReply struct{ Name, Text string }

// Wording is the owner's words for customers. The zero value is the usual wording.
type Wording struct{ page wording.Page }

// Reasons lists the codes in the menu for a choice, or with no choice all of them. The owner's come last.
func (w Wording) Reasons(choice Choice) []Reason {
	reasons := Reasons()
	for _, own := range w.page.Reasons {
		menu := Approve
		if own.To == wording.ToRefuse {
			menu = Reject
		}
		reasons = append(reasons, Reason{Code: store.Reason(own.Code), Means: own.Means, Told: own.Told, For: menu})
	}
	return slices.DeleteFunc(reasons, func(r Reason) bool { return choice != "" && r.For != "" && r.For != choice })
}

// Replies lists the saved replies.
func (w Wording) Replies() (replies []SavedReply) {
	for _, reply := range w.page.Replies {
		replies = append(replies, SavedReply(reply))
	}
	return replies
}

func (w Wording) told(code store.Reason) string {
	for _, reason := range w.Reasons(Reject) {
		if reason.Code == code {
			return reason.Told
		}
	}
	return ""
}

func codesOf(reasons []Reason) (codes []string) {
	for _, reason := range reasons {
		codes = append(codes, string(reason.Code))
	}
	return codes
}

// ParseWording checks a page of wording. The error has a line for each mistake.
func ParseWording(text string) (Wording, error) {
	page, err := wording.Parse(Redact(text), codesOf(Reasons()))
	return Wording{page}, err
}

// ApplyWording puts a page of wording in force, if it has no mistake. It takes a lead.
func (g *Gate) ApplyWording(by store.Name, text string) error {
	if _, err := ParseWording(text); err != nil {
		return err
	}
	return g.ApplyPage(by, wordingPage, text)
}

// WordingPage returns the page in force, or else the usual wording as a page to edit.
func (g *Gate) WordingPage() (store.Page, error) {
	page, err := g.Page(wordingPage)
	page.Text = cmp.Or(page.Text, wording.Template())
	return page, err
}

// Wording returns the wording in force.
func (g *Gate) Wording() (w Wording, err error) {
	err = g.read(func(t *txn) error { w = t.wording(); return nil })
	return w, err
}

// wording passes over a page with mistakes, which only ApplyPage lets in: a decision must not fail for want of nicer words.
func (t *txn) wording() Wording {
	text := t.page(wordingPage).Text
	if text == "" {
		return Wording{}
	}
	w, _ := ParseWording(text)
	return w
}

// reasons are the codes that this store accepts.
func (t *txn) reasons() []Reason { return t.wording().Reasons("") }

func (t *txn) checkReason(d Decision) error {
	switch {
	case d.Choice == Reject && d.Reason == "":
		return fmt.Errorf("a rejection needs a reason: use one of %s", strings.Join(codesOf(t.wording().Reasons(Reject)), ", "))
	case d.Reason == "":
		return nil
	}
	if codes := codesOf(t.reasons()); !slices.Contains(codes, string(d.Reason)) {
		return errors.New(policy.Unknown("reason", Redact(string(d.Reason)), codes))
	}
	return nil
}

// maxPage is the most bytes in one of the owner's documents.
const maxPage = 1 << 20

// ApplyPage puts one of the owner's documents in force, such as the help page. The caller checks what it says.
func (g *Gate) ApplyPage(by store.Name, name store.PageName, text string) error {
	if _, err := checkName("page's name", store.Name(name)); err != nil {
		return err
	} else if len(text) > maxPage {
		return fmt.Errorf("the page is over the limit of %d KiB: shorten it", maxPage>>10)
	}
	return g.writeAs(by, lead("change that page"), func(t *txn) error {
		t.record(store.Record{Type: store.EventPageApplied, Page: name, Text: trail.Seal(t.Tx, "", store.Note{Text: Redact(text)})})
		return nil
	})
}

// Page returns one of the owner's documents, which is empty if none was applied.
func (g *Gate) Page(name store.PageName) (page store.Page, err error) {
	err = g.read(func(t *txn) error { page = t.page(name); return nil })
	return page, err
}

// Page is [Gate.Page], since a page belongs to no customer.
func (r *Reader) Page(name store.PageName) (store.Page, error) { return r.gate.Page(name) }

func (t *txn) page(name store.PageName) store.Page {
	setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
	page := setup.Pages.Get()[name]
	if page.Seal != "" {
		page.Text = trail.Note(t.Tx, "", page.Seal)
	}
	return page
}
