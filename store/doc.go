// Package store keeps typed records in one file that several processes can share, or in PostgreSQL. It knows no rule:
// package guard decides what is written, and a program that wants to propose or decide should start there.
//
// # Start here
//
// [Open] a store by its folder or its postgres:// URL, and read it in [Store.View]:
//
//	s, err := store.Open(folder)
//	…
//	defer s.Close()
//	err = s.View(func(tx *store.Tx) error {
//		for id, invoice := range store.Invoices.Of("42").All(tx) {
//			fmt.Println(id, invoice.Currency.Format(invoice.Total))
//		}
//		return nil
//	})
//
// [Store.Update] is the only writer while it runs, and commits all or nothing. [Create] builds a new store out of sight,
// and then puts it in place. A read that fails finds nothing and fails its transaction, so only View's and Update's
// errors need checking. They are listed beside [ErrNoStore].
//
// # Tables
//
// A [Table] is a package variable, such as [Actions], with rows of one type in key order. [Groups] is a table that is read
// one group at a time, usually one customer's. There are five sorts:
//
//   - The trail, [Trail], is every event in order. It is signed, and only ever added to. Personal text is kept beside it
//     in [Sides], from which it can be erased.
//   - The books, such as [Actions] and [Ledger], are what the trail adds up to. Verifying replays the trail and compares.
//   - The shop, such as [Invoices], is what imports brought. A row has a version for each import that changed it, and a
//     read gives the newest that has been committed.
//   - Working rows, such as [Messages], are ones that nothing vouches for.
//   - A [Derived] table is an index, which can be made again from the others.
//
// A [Shelf] is any table seen as rows of bytes, for work that treats them all alike, such as a backup.
//
// To add a table, declare it as its neighbours are. Both databases make it by themselves.
//
// # Keep transactions short
//
// A store in a folder is locked for the length of each transaction, so long work goes in chunks. In PostgreSQL each read is
// a round trip, unless it was prefetched: see [Tx.Prefetch].
package store
