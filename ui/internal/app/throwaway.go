package app

import "os"

// Throwaway makes a store in a temporary folder, empty or with the demo shop, that shares nothing with the one that the
// options name. Discard removes it.
func Throwaway(o Options, demo bool) (a *App, discard func(), err error) {
	if o.Data, err = os.MkdirTemp("", "countersign-"); err != nil {
		return nil, nil, err
	}
	o.KeyDir = ""
	discard = func() { _ = os.RemoveAll(o.Data) } // the system clears what is left
	if a, err = Init(o, demo, false); err != nil {
		discard()
		return nil, nil, err
	}
	return a, discard, nil
}
