package app

import (
	"countersign/fixtures"
	"countersign/store"
)

// Practice is how a drill starts. The zero value leaves every choice to the trainee.
type Practice struct {
	// Shop is whose cases to practise. Empty is the demo shop that is most like the open store.
	Shop fixtures.Shop
	Role store.Role
	// Seed is nil for a new one each time, and Count is 0 for every case.
	Seed  *int64
	Count int
	// Cases is a file to use instead of the usual ones.
	Cases      string
	ShopPolicy bool
	// Policy is the text of the shop's policy, where the open store is a stand-in for the shop's.
	Policy string
	// StandIn says that it is: the shop has no store yet, or the trainee is no reviewer in it.
	StandIn bool
}
