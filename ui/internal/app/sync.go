package app

import (
	"countersign/guard"
	"countersign/store"
)

// OpenOwn opens the store that an import would go into, and says where that is. The gate is nil if there is none yet.
func OpenOwn(o Options) (gate *guard.Gate, place string, err error) {
	a, err := destination(o)
	if err != nil {
		return nil, "", err
	}
	return a.Gate, store.Where(a.Data), nil
}
