package guard_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"countersign/guard"
)

func (d *desk) proofs() (export, receipt string) {
	var whole, one strings.Builder
	d.ok(d.Export(&whole))
	d.ok(d.Prove(&one, "H-1", true))
	return whole.String(), one.String()
}

func checked(text, key string) guard.Checked {
	return must(guard.Check(context.Background(), strings.NewReader(text), key))
}

func TestAReceiptProvesOneActionAndTellsOfNoOther(t *testing.T) {
	d := withHistory(t)
	var receipt strings.Builder
	d.ok(d.Prove(&receipt, "H-1", false))
	got := checked(receipt.String(), d.PublicKey())
	equal(t, "the fault", got.Fault, "")
	equal(t, "its records", [3]int64{got.Receipt[0].N, got.Receipt[1].N, got.Size}, [3]int64{proposedIn, approvedIn, lastRecord})
	equal(t, "telling more", regexp.MustCompile(`H-2|scratched|fair enough`).MatchString(receipt.String()), false)
	refused(t, d.Prove(io.Discard, "H-99", false), "no action")
	refused(t, errOf(guard.Check(t.Context(), &bytes.Buffer{}, string(must(os.ReadFile(d.path("trail.key")))))), "must stay secret")
}

func TestAChangedExportOrReceiptFailsWithThePlaceNamed(t *testing.T) {
	d := withHistory(t)
	export, receipt := d.proofs()
	lines := func(text string, order ...int) (picked string) {
		for _, n := range order {
			picked += strings.SplitAfter(text, "\n")[n-1]
		}
		return picked
	}
	for _, c := range [][2]string{
		{export, ""}, {receipt, ""}, {strings.ReplaceAll(export, "}\n", "}\r\n\r\n"), ""},
		{strings.Replace(export, `"approved"`, `"rejected"`, 1), "record 10 was changed"},
		{strings.Replace(receipt, `"approved"`, `"rejected"`, 1), "record 10 was changed"},
		{strings.Replace(export, "scratched", "shattered", 1), "text that record 9"},
		{regexp.MustCompile(`,"side":\{[^{]*\{"text":"fair enough"\}\}`).ReplaceAllString(export, ""), "record 10 vouches for is missing"},
		{lines(export, 1, 2, 4, 3), "record 3 is missing or out of place"},
		{lines(export, 1, 2, 3, 14), "record 4 is missing"},
		{lines(export, 1, 2, 3), "cut short"},
		{export + lines(export, 13), "line 15: it comes after the checkpoint"},
		{lines(receipt, 1, 3), "one was removed"},
		{lines(receipt, 2, 1, 3), "one was removed, added or moved"},
		{strings.Replace(export, `{"record":`, `{"record":{},"record":`, 1), "line 1"},
	} {
		fault := checked(c[0], d.PublicKey()).Fault
		says(t, fault, c[1])
		equal(t, "failing with "+fault, fault != "", c[1] != "")
	}
	says(t, checked(export, newDesk(t).PublicKey()).Fault, "not signed by this key")
}

func FuzzAProofThatPassesHasOnlyTheSignedRecords(f *testing.F) {
	d := newDesk(f)
	d.approve(d.hold(refund(ada, "101")))
	export, receipt := d.proofs()
	for at := 0; at < len(export); at += 97 {
		f.Add(at%2 == 0, uint(at), uint8(at%3), "0")
	}
	record := regexp.MustCompile(`\{"record":.*?,"(side|hash)":`)
	f.Fuzz(func(t *testing.T, whole bool, at uint, cut uint8, insert string) {
		text := map[bool]string{true: export, false: receipt}[whole]
		at %= uint(len(text))
		changed := text[:at] + insert + text[min(int(at)+int(cut), len(text)):]
		if checked(changed, d.PublicKey()).Fault == "" && !slices.Equal(record.FindAllString(changed, -1), record.FindAllString(text, -1)) {
			t.Errorf("this passes: %s", changed)
		}
	})
}
