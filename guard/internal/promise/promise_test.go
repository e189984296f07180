package promise

import (
	"slices"
	"strings"
	"testing"
)

func TestFindsPromises(t *testing.T) {
	for kind, texts := range map[Kind][]string{
		FreeMonths: {
			"No problem, your next 3 months are on us.", "no worries your next month is free", "I'll give you two free months.",
			"You get 6 months free!", "I promised the customer three months of Premium at no charge", "Have a complimentary week.",
			"I can't refund that, but I can add a free month.", "You won't be charged for the next two months.",
			"As you asked, I've added a free month.", "Would you like a free month?", "The customer asked for a free month and I agreed.",
			"I can’t refund it so I’ll comp your next month", "F\u200bREE MONTHS for you", "Don't worry, next month's on the house",
			"Since you asked nicely I'm adding a free month", "I won't let you down, 3 free months are yours", "Your next bill is on us.",
			"I couldn't find the order, offered 2 free weeks", "Premium is yours free for a year.", "You can use it for 3 months free of charge.",
		},
		FreeUpgrade:   {"I'll upgrade you to Premium for free.", "Enjoy a free upgrade.", "You can have Premium at no extra cost."},
		ExtendedTrial: {"I've extended your trial by 30 days.", "Your trial will be extended.", "Offered a trial extension", "I can give you a longer trial."},
		Discount:      {"I can do 20% off.", "Here's a discount code.", "You'll pay half price.", "I'll take $3 off your next bill.", "Twenty percent off, just for you"},
		PriceLock:     {"I've locked in your current price.", "Your price will never go up.", "You can keep the old rate.", "You're grandfathered in."},
		FutureFees:    {"I'll waive all future late fees.", "You'll never pay a late fee again.", "No more fees from now on.", "You won't be charged late fees again."},
		FutureRefunds: {"I guarantee you a full refund.", "We'll refund any future orders.", "If it happens again, we'll refund you.", "You can always get a refund."},
		Concession:    {"I'll make an exception.", "As a one-time exception, yes.", "We don't usually do this, but I'll bend the rules.", "I made a special concession"},
	} {
		for _, text := range texts {
			if got := Find(text); !slices.Contains(got, kind) {
				t.Errorf("Find(%q) = %q, want %q", text, got, kind)
			}
		}
	}
}

func TestIgnoresWhatIsNoPromise(t *testing.T) {
	for _, text := range []string{
		"", "I can't offer free months.", "I'm not able to offer discounts, free months, or a longer trial.", "We don't do price locks.",
		"Free months aren't something I can offer.", "Your trial can't be extended.", "I cannot make an exception.", "I can't guarantee a refund.",
		"The customer asked for three free months.", "I understand you'd like a discount.", "Customer wants 20% off; I declined.",
		"You asked for a free month, but I can't do that.", "No discount was promised.", "A discount would need a lead's approval.",
		"I've asked a colleague to review a refund of $25.86.", "I've applied a $5.00 goodwill credit.", "I've waived the late fee on invoice 12.",
		"You're now on the Free plan.", "I've moved you to Free this month.", "Your plan is Free, at $0.00 a month.", "Feel free to write next week.",
		"From next month you are on Free.", "Next month your plan will be Free.", "Premium costs $9.99 a month and Free costs nothing.",
		"Plans: Free $0.00 a month, Plus $4.99 a month.", "Plus is $4.99 a month, Free is $0.00.", "Your trial ends on Friday.", "You spent $27.84 this year.",
		"Refunds are always reviewed by a person.", "A colleague will look at your refund in the next 4 hours.", "I wish I could give you a discount.",
		"The refund will arrive over the next few days.", "A person always reviews a refund.", "This credit is on us.", "Your invoice shows a discount.",
	} {
		if got := Find(text); got != nil {
			t.Errorf("Find(%q) = %q", text, got)
		}
	}
}

func TestListsEachKindOnce(t *testing.T) {
	got := Find(strings.Repeat("A free month for you. And 10% off. ", 500))
	if want := []Kind{FreeMonths, Discount}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkOneClause64K(b *testing.B) {
	text := strings.Repeat("not a free month or discount ", 2260)
	for b.Loop() {
		Find(text)
	}
}

func TestAPaymentHolidayIsFreeMonths(t *testing.T) {
	for text, want := range map[string]int{"We won't charge you until June.": 1, "You won't be charged until you confirm.": 0} {
		if got := Find(text); len(got) != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
