package store

import "countersign/store/internal/kv"

// The trail and the text that it vouches for.
var (
	Trail       = appendOnly[Number, []byte]("trail") // the exact bytes of each Record, from 1
	TreeHashes  = appendOnly[Number, []byte]("tree")
	Checkpoints = newTable[string, []byte]("checkpoint")
	Sides       = grouped[CustomerID](newTable[Seal, []byte]("sides")) // the group "" has text about no customer
)

// The books. They change only by applying a trail record, so a replay of the trail must give the same bytes.
var (
	Settings     = book[string, Setup]("settings")
	Counters     = grouped[Counter](book[string, int64]("counters"))
	Actions      = book[ActionID, Action]("actions").sequential()
	Queue        = book[string, ActionID]("queue").sequential()    // held actions, by due time
	Expiries     = book[string, ActionID]("expiries").sequential() // held actions, by expiry
	Parked       = book[ActionID, ActionID]("parked")              // blocked for now, as by a closed shift
	Outbox       = book[ActionID, ActionID]("outbox")              // applied, and still owed by the shop's billing system
	Keys         = book[KeyHash, KeyUse]("keys")
	Requests     = grouped[CustomerID](book[ActionID, ActionID]("requests"))
	Stories      = grouped[ActionID](book[Number, int64]("stories").sequential()) // each action's trail records
	Ledger       = book[Number, LedgerEntry]("ledger").sequential()               // by the trail record that applied it
	Accounts     = book[CustomerID, Account]("accounts")
	Balances     = grouped[CustomerID](book[InvoiceID, []Claim]("balances")) // format 1's Claims
	Claims       = book[OrderKey, []Claim]("claims")
	Disputes     = book[DisputeID, Dispute]("disputes")
	Grants       = grouped[CustomerID](book[GrantID, Grant]("grants"))
	Handoffs     = grouped[CustomerID](book[HandoffID, Handoff]("handoffs"))
	OpenHandoffs = book[HandoffID, CustomerID]("open_handoffs")
	Reviewers    = book[Name, Reviewer]("reviewers") // by Name.Folded
	Contexts     = book[Name, Context]("context")    // the name "" is every agent's
	Tokens       = book[TokenID, Token]("tokens")
	// Contested has the disputes on each order that are open or were lost.
	Contested     = book[OrderKey, []Dispute]("contested")
	Confirmations = book[InvoiceID, Confirmation]("confirmations")   // the latest for each order
	Followers     = grouped[ActionID](book[Name, bool]("followers")) // other agents whose repeats were answered with it
	LostKeys      = book[KeyHash, bool]("lost_keys")
	// Erasures has the latest record that erased each customer. Their text from before it may be missing.
	Erasures = book[CustomerID, int64]("erasures")
)

// The shop, as imported, in key order. Each import's trail record has the digest of the rows that it wrote.
var (
	Customers   = shop[CustomerID, Customer]("customers")
	Invoices    = grouped[CustomerID](shop[InvoiceID, Invoice]("invoices"))
	Owners      = shop[InvoiceID, Owner]("owners")
	PastRefunds = grouped[CustomerID](shop[string, PastRefund]("past_refunds")) // format 1's Histories
	Genres      = shop[string, Genre]("genres")
	Tracks      = grouped[string](shop[TrackID, Track]("tracks")) // by genre
	Plans       = shop[PlanID, Plan]("plans")
	Products    = shop[ProductID, Product]("products")
	Histories   = grouped[CustomerID](shop[InvoiceID, History]("histories"))
	Aliases     = shop[string, InvoiceID]("aliases") // an order by the platform's id, its payment's, or a later number
)

// Chats, which the trail vouches for only where an action quotes them.
var (
	Threads     = grouped[CustomerID](newTable[ThreadID, Thread]("threads"))
	Messages    = grouped[ThreadID](newTable[Number, Message]("messages"))
	ChatCounter = newTable[string, int64]("chat_counter") // thread numbers, and the turns taken against caps
)

// Marks has a number for each job that spans transactions, by which it knows that the store is still the same one.
var Marks = newTable[string, int64]("marks")

var shelves, bookShelves, shopShelves []Shelf

// Shelves lists every table.
func Shelves() []Shelf { return shelves }

// BookShelves lists the tables of the books.
func BookShelves() []Shelf { return bookShelves }

// ShopShelves lists the tables that imports write.
func ShopShelves() []Shelf { return shopShelves }

func book[K ~string, T any](name string) Table[K, T] {
	table := newTable[K, T](name)
	bookShelves = append(bookShelves, table.shelf)
	return table
}

func shop[K ~string, T any](name string) Table[K, T] {
	table := shelved[K, T](Shelf{Name: name, imported: true, growth: kv.AtEnd})
	shopShelves = append(shopShelves, table.shelf)
	return table
}

func appendOnly[K ~string, T any](name string) Table[K, T] {
	return shelved[K, T](Shelf{Name: name, growth: kv.AppendOnly})
}

func grouped[G, K ~string, T any](table Table[K, T]) Groups[G, K, T] { return Groups[G, K, T]{table} }
