package kv

import (
	"errors"
	"fmt"
	"strings"
)

// The kinds of failure. Package store documents them.
var (
	ErrExists      = errors.New("there is already a store")
	ErrNewer       = errors.New("the store is from a newer release")
	ErrHalted      = errors.New("the store failed verification")
	ErrUnavailable = errors.New("the store can't be reached for now")
	ErrUnwritable  = errors.New("the store's folder can't be written")
	ErrUncertain   = errors.New("it may or may not have been recorded")
)

// Errorf is [fmt.Errorf] for an error that is also of a kind, which its text needn't repeat.
func Errorf(kind error, format string, args ...any) error {
	return kinded{fmt.Errorf(format, args...), kind}
}

type kinded struct{ cause, kind error }

func (k kinded) Error() string   { return k.cause.Error() }
func (k kinded) Unwrap() []error { return []error{k.cause, k.kind} }

// Halted is the error for a write to a database that has been halted.
func Halted(why string) error {
	why, _, _ = strings.Cut(why, "\n")
	return fmt.Errorf("nothing was recorded, because %w (%s): run `console restore`, "+
		"or put back a good copy and run `console audit verify`", ErrHalted, why)
}

// Uncertain is the error for a commit whose outcome isn't known.
func Uncertain(cause error) error {
	return fmt.Errorf("%w, so look before you repeat it without a key: %w", ErrUncertain, cause)
}
