package books

import "countersign/store"

func changeToken(tx *store.Tx, r store.Record) { store.Tokens.Put(tx, r.Token.ID, *r.Token) }
