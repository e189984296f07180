package drill

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"countersign/store"
)

func scored(id string, right bool) Score {
	s := Score{Case: id, Skill: "skill " + id, Decision: Reject, Currency: store.USD, DecisionOK: right, AmountOK: right, ReasonOK: right}
	if !right {
		s.Decision, s.Overpaid = Approve, 250
	}
	return s
}

func TestAMissedCaseComesBackLaterAndFirstNextTime(t *testing.T) {
	d, home := shipped(store.RoleReviewer, 3), Home(t.TempDir())
	cases := d.Order(nil)[:6]
	run, missed := d.Start("Ana", cases), cases[1].ID
	var met []string
	for turn, ok := run.Next(); ok; turn, ok = run.Next() {
		if met = append(met, turn.Case.ID); turn.Retry == (turn.Drill.Seed == d.Seed) {
			t.Errorf("%s has the seed %d", turn.Case.ID, turn.Drill.Seed)
		}
		if err := home.Record(t.Context(), run.Answered(scored(turn.Case.ID, turn.Case.ID != missed), noon)); err != nil {
			t.Fatal(err)
		}
	}
	if len(met) != 7 || met[5] != missed {
		t.Errorf("missed %s, and met %v", missed, met)
	}
	if s := run.Summary(); s.Cases != 6 || s.Marks != 15 || s.Overpaid.String() != "$2.50" || !slices.Equal(s.Practise, []string{"skill " + missed}) {
		t.Errorf("%+v", s)
	}
	history := must(home.History())
	if shipped(store.RoleReviewer, 4).Order(history.Missed("ana"))[0].ID != missed || len(history.Missed("ben")) > 0 {
		t.Error("the missed case isn't first for its trainee alone")
	}
}

func TestResultsShowProgressAndWhereTraineesDiffer(t *testing.T) {
	home := Home(filepath.Join(t.TempDir(), "training"))
	sit := func(name store.Name, scores ...Score) {
		run := Drill{}.Start(name, nil)
		for _, score := range scores {
			run.Note(score, noon)
		}
		if err := home.Record(t.Context(), run.Results...); err != nil {
			t.Fatal(err)
		}
	}
	sit("ana", scored("a", false), scored("b", false))
	file := must(os.OpenFile(home.ResultFile(), os.O_APPEND|os.O_WRONLY, 0))
	must(file.WriteString(`{"v":2,"trainee":"later"}` + "\n" + `{"v":1,"trainee":"cy","id":"c","added":true}` + "\n" + `{"v":1,"trai`))
	if info := must(file.Stat()); file.Close() != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
	sit("ANA", scored("a", true), scored("b", true))
	sit("ben", scored("a", true), scored("b", false))

	history := must(home.History())
	all := history.Trainees()
	if history.Unread != 2 || len(all) != 3 || all[0].Trend() != "▁█" || all[0].Percent != 100 || all[1].Percent != 50 {
		t.Fatalf("%d unread: %+v", history.Unread, all)
	}
	if splits := Splits(all); len(splits) != 1 || splits[0].Case != "b" || splits[0].Sides() != "✓ reject: ana; ✗ approve: ben" {
		t.Errorf("%+v", splits)
	}
}

func TestAnswersAreReadAsPeopleWriteThem(t *testing.T) {
	card := deal(t, shipped("", 1), "marek")
	read := func(line string) (Answer, error) {
		written, err := ReadAnswer(line)
		if err != nil {
			return Answer{}, err
		}
		return written.For(card)
	}
	for _, line := range []string{
		`{"id":"marek","decision":"approve","amount":"$4.50","reason":"no_fault"}`,
		`{"Case":"Marek","Choice":" EDIT ","amount":4.5,"reason":"No-Fault","lines":null,"seconds":"3"}`,
		`{"id":"marek","decision":"Approved","amount_cents":450,"reason":"no fault"}`,
	} {
		answer := must(read(line))
		if _, pays, _ := card.tidy(answer); answer.Decision != Approve || pays != 450 || answer.Reason != "no_fault" {
			t.Errorf("%s: %+v", line, answer)
		}
	}
	for fields, want := range map[string]string{
		`"decision":"approve","amounts":"1"`: `did you mean "amount"?`, `"decision":"maybe"`: "use one of approve",
		`"reason":"other"`: "no decision", `"decision":"edit"`: "needs an amount", `"decision":"reject"`: "needs a reason",
		`"decision":"approve","amount":"900"`: "only lower", `"decision":"approve","amount":0`: "nothing to pay",
		`"decision":"approve","lines":[9]`: "isn't among", `"decision":"halt"`: "a reviewer can't", `"decision":true`: "text or a number",
		`"decision":"ask","amount":2`: "pays nothing", `"decision":"ask","seconds":-1`: "seconds is", `"decision"`: "isn't a JSON object",
	} {
		if _, err := read(`{"id":"marek",` + fields + `}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", fields, err)
		}
	}
}
