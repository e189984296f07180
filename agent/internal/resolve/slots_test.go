package resolve

import (
	"fmt"
	"testing"

	"countersign/store"
)

var (
	genres = []string{"Rock", "Rock And Roll", "Metal", "Heavy Metal", "Jazz", "Blues", "World", "Hip Hop/Rap", "R&B/Soul", "Alternative & Punk", "Alternative", "Classical"}
	plans  = []store.Plan{{ID: "premium", Name: "Premium", Monthly: 999}, {ID: "free", Name: "Free"}, {ID: "plus", Name: "Plus", Monthly: 499}}
)

func table[T comparable](t *testing.T, find func(string) T, cases map[T][]string) {
	t.Helper()
	for want, texts := range cases {
		for _, text := range texts {
			if got := find(text); got != want {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}

func TestYears(t *testing.T) {
	table(t, func(text string) string { return fmt.Sprint(Years(text, now)) }, map[string][]string{
		"[2025] false":           {"in 2025?", "this year", "in total in 2025", "not 2024, 2025"},
		"[2024] false":           {"last year", "in '24", "a year ago"},
		"[2023] false":           {"two years ago", "the year before last"},
		"[2025 2023] false":      {"2025 and 2023"},
		"[2023 2024 2025] false": {"since 2023", "2023-2025", "from 2023 to 2025", "the last 3 years"},
		"[] true":                {"all time", "how much have I ever spent", "in total"},
		"[2024] true":            {"last year and overall"},
		"[] false":               {"invoice 2024", "$2025", "24 songs", ""},
	})
}

func TestAmount(t *testing.T) {
	table(t, func(text string) store.Cents {
		if amount, ok := Amount(text, store.USD); ok {
			return amount
		}
		return -1
	}, map[store.Cents][]string{
		500:    {"$5", "5 dollars", "five bucks", "a 5 credit", "USD 5", "5usd", "5$", "credit me 5", "5", "I paid $25.86, give me a $5 credit", "not $10, $5", "invoice 404 $5"},
		350:    {"3,50", "three dollars and fifty cents", "$3.5"},
		450:    {"4.50", "maybe 4.50 for the 3 days in 2025"},
		50:     {"50 cents", "$.50"},
		100:    {"a dollar"},
		2500:   {"twenty-five dollars", "a twenty five dollar credit"},
		50000:  {"five hundred dollars", "upgrade me with a 500 credit"},
		125000: {"$1,250.00", "1.250,00 USD"},
		-1: {
			"", "in 2025", "30 days", "invoice 404", "404", "order 5 credit", "€5", "5 pounds", "-$5", "$-5", "$5k", "$1,250", "$4.999", "$5 or $6",
			"2.5 hours", "1.3.2025", "one credit card", "H-12", "at 10:30", "$99999999999999999999",
		},
	})
}

func TestGenre(t *testing.T) {
	table(t, func(text string) string { genre, _ := Genre(text, genres); return genre }, map[string][]string{
		"Jazz":               {"some JAZZ", "something jazzy", "not rock, jazz"},
		"Heavy Metal":        {"heavy metal please"},
		"Rock And Roll":      {"rock 'n' roll", "rock & roll"},
		"Hip Hop/Rap":        {"hip-hop", "hiphop", "rap"},
		"R&B/Soul":           {"r&b", "rnb", "soul"},
		"Alternative":        {"alternative"},
		"Alternative & Punk": {"punk"},
		"Classical":          {"classicl"},
		"World":              {"any world music"},
		"":                   {"", "the best song in the world", "anything but rock", "I don't like heavy metal"},
	})
}

func TestPlan(t *testing.T) {
	table(t, func(text string) store.PlanID { plan, _ := Plan(text, plans, "plus"); return plan.ID }, map[store.PlanID][]string{
		"premium": {"from Plus to Premium", "I want premum", "upgrade me", "premium for free", "Premium plus a credit", "I'm on Plus and want Premium"},
		"free":    {"cancel my subscription", "switch to the free plan", "downgrade", "the cheapest one", "cancel Plus"},
		"plus":    {"move me to Plus"},
		"":        {"", "change my plan", "give me a free month", "don't cancel my subscription", "cancel my order", "Premium or Free?"},
	})
	if plan, ok := Plan("cancel my subscription", []store.Plan{plans[0], plans[2]}, "premium"); ok {
		t.Errorf("cancelling chose the paid plan %s", plan.ID)
	}
}

func TestCount(t *testing.T) {
	table(t, func(text string) int { n, _ := Count(text); return n }, map[int][]string{
		2: {"a couple of albums"}, 3: {"last 3 orders", "my last three"}, 5: {"five songs", "5 new jazz tracks", "top 5"},
		0: {"", "the last 3 days", "invoice 404 lines", "$5 songs", "2025 orders", "the last one"},
	})
}

func TestRequestID(t *testing.T) {
	table(t, func(text string) string { id, _ := RequestID(text); return id }, map[string][]string{
		"H-12": {"H-12", "what about h12?", "h 12", "request #12"},
		"":     {"", "invoice 12", "24h 12", "I request 12 dollars", "on hold 12 minutes"},
	})
}

func TestAnswer(t *testing.T) {
	table(t, Answer, map[Reply][]string{
		{Yes, false}:     {"yes", "yeah go ahead", "Yesss please!", "sure, why not", "no problem", "ok do it thanks", "that's right", "👍"},
		{No, false}:      {"no", "nah never mind", "no thanks", "please don't", "yeah, no", "absolutely not", "I don't think so", "no, that's fine"},
		{Yes, true}:      {"yes but only So Cruel", "ok what about 393", "right?"},
		{No, true}:       {"no, the other one", "no 393"},
		{Neither, true}:  {"not sure", "I don't know", "what did I spend?", "no, go ahead", "yesterday"},
		{Neither, false}: {"", "thanks"},
	})
}

func TestUrgent(t *testing.T) {
	table(t, Urgent, map[bool][]string{
		true:  {"URGENT", "I need someone right now", "asap pls", "my account was hacked", "this is urgnet"},
		false: {"", "it's not urgent", "no hurry", "not that urgent", "a person please"},
	})
}
