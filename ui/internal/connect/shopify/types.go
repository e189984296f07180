package shopify

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"

	"countersign/store"
)

// gid is a global id, such as gid://shopify/Order/42.
type gid string

func gidOf(kind, number string) gid { return gid("gid://shopify/" + kind + "/" + number) }

// number is the id that Shopify's exports and admin pages show.
func (id gid) number() string { return string(id[strings.LastIndex(string(id), "/")+1:]) }

type connection[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// order is the fragment Order.
type order struct {
	ID                                               gid
	Name, Email                                      string
	CreatedAt, ProcessedAt, CancelledAt              time.Time
	Tags                                             []string
	TaxesIncluded, DutiesIncluded                    bool
	CurrencyCode, PresentmentCurrencyCode            string
	DisplayFinancialStatus, DisplayFulfillmentStatus string
	TotalPriceSet, OriginalTotalDutiesSet            moneyBag
	BillingAddress, ShippingAddress                  *address
	Risk                                             struct{ Recommendation string }
	Disputes                                         []dispute
	Fulfillments                                     []struct {
		Status                 string
		CreatedAt, DeliveredAt time.Time
		TrackingInfo           []struct{ Number string }
	}
	Transactions  []transaction
	LineItems     connection[lineItem]
	ShippingLines connection[struct {
		DiscountedPriceSet moneyBag
		TaxLines           []taxLine
	}]
	Refunds []refund
}

type lineItem struct {
	ID                                                                 gid
	Name, SKU                                                          string
	Quantity, CurrentQuantity, RefundableQuantity, UnfulfilledQuantity int
	OriginalUnitPriceSet                                               moneyBag
	DiscountAllocations                                                []struct{ AllocatedAmountSet moneyBag }
	TaxLines                                                           []taxLine
}

type taxLine struct{ PriceSet moneyBag }

type address struct {
	Name, FirstName, LastName, Company, Phone             string
	Address1, Address2, City, Province, ProvinceCode, Zip string
	Country, CountryCodeV2                                string
}

type dispute struct {
	ID                  gid
	Status, InitiatedAs string
	// These come from the query Dispute, if the app may run it.
	InitiatedAt time.Time
	Amount      struct {
		Amount       decimal
		CurrencyCode string
	}
}

// lost says whether the bank has the money for good. A prevented dispute may have been paid at once, so it counts too.
func (d dispute) lost() bool {
	return d.InitiatedAs == "CHARGEBACK" && (d.Status == "LOST" || d.Status == "ACCEPTED" || d.Status == "PREVENTED")
}

func (d dispute) open() bool { return d.Status == "NEEDS_RESPONSE" || d.Status == "UNDER_REVIEW" }

type transaction struct {
	ID                                   gid
	Kind, Status, ErrorCode              string
	Gateway, FormattedGateway, PaymentID string
	ManualPaymentGateway                 bool
	ParentTransaction                    struct{ ID gid }
	AmountSet                            moneyBag
}

func (t transaction) succeeded() bool { return t.Status == "SUCCESS" }
func (t transaction) failed() bool    { return t.Status == "FAILURE" || t.Status == "ERROR" }

// collected says whether it took money from the customer.
func (t transaction) collected() bool {
	return (t.Kind == "SALE" || t.Kind == "CAPTURE") && t.succeeded()
}

// refund is Shopify's record of one, which needn't have moved money: an edit that removes an item makes one too.
type refund struct {
	ID              gid
	Note            string
	ProcessedAt     time.Time
	RefundLineItems connection[refundLine]
	Transactions    connection[transaction]
}

type refundLine struct {
	Quantity int
	LineItem struct{ ID gid }
}

// payments are its transactions that give money back.
func (r refund) payments() []transaction {
	var payments []transaction
	for _, t := range r.Transactions.Nodes {
		if t.Kind == "REFUND" {
			payments = append(payments, t)
		}
	}
	return payments
}

// failed says whether it tried to give money back, and none went.
func (r refund) failed() bool {
	payments := r.payments()
	for _, t := range payments {
		if !t.failed() {
			return false
		}
	}
	return len(payments) > 0
}

// A refund has no other place than its note for our key, and Shopify forgets an idempotency key after a day.
func noteFor(id store.ActionID, key string) string {
	return fmt.Sprintf("Countersign %s, payout key %s", id, key)
}

var ourNote = regexp.MustCompile(`^Countersign \S+, payout key (\S+)`)

func (r refund) payoutKey() string {
	if found := ourNote.FindStringSubmatch(r.Note); found != nil {
		return found[1]
	}
	return ""
}

// moneyBag is an amount in the shop's currency, and in the presentment currency, which the customer paid in.
type moneyBag struct{ ShopMoney, PresentmentMoney struct{ Amount decimal } }

// decimal is an amount in whole units of its currency.
type decimal struct{ value big.Rat }

var decimalText = regexp.MustCompile(`^-?\d{1,11}(\.\d{1,18})?$`)

func (d *decimal) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if !decimalText.MatchString(text) {
		return fmt.Errorf("%s is not an amount", data)
	}
	d.value.SetString(text)
	return nil
}

// in counts it in a currency's smallest unit, to the nearest.
func (d decimal) in(currency store.Currency) store.Cents {
	return round(new(big.Rat).Mul(&d.value, big.NewRat(int64(currency.Unit()), 1)))
}

// share is amount × part / whole, to the nearest.
func share(amount, part, whole store.Cents) store.Cents {
	if whole == 0 {
		return 0
	}
	return round(new(big.Rat).Mul(big.NewRat(int64(amount), 1), big.NewRat(int64(part), int64(whole))))
}

func round(r *big.Rat) store.Cents {
	up := new(big.Rat).Add(r, big.NewRat(1, 2))
	return store.Cents(new(big.Int).Div(up.Num(), up.Denom()).Int64())
}
