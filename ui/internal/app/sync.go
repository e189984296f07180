package app

import (
	"countersign/guard"
	"countersign/store"
)

// OpenOwn opens the store that an import would go into, and says where that is. The gate is nil if there is none yet.
func OpenOwn(o Options) (gate *guard.Gate, place string, err error) {
	if o.Data, err = target(o, false); err != nil {
		return nil, "", err
	}
	if store.Exists(o.Data) {
		gate, err = guard.Open((&App{Options: o}).config())
	}
	return gate, store.Where(o.Data), err
}
