package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"countersign/store/internal/kv"
)

// The SQLSTATE codes that have advice of their own.
const (
	insufficientPrivilege = "42501"
	lockNotAvailable      = "55P03"
)

// refusal is the server's answer to a statement that it didn't run, as opposed to the end of a connection.
func refusal(err error) (*pgconn.PgError, bool) {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	return answer, ok && cmp.Or(answer.SeverityUnlocalized, answer.Severity) == "ERROR" // a server may translate Severity
}

// failed words an error from a statement outside a transaction, or from a read.
func failed(err error) error { return explained(err, "the database refused") }

// unrecorded words an error from a transaction that is known not to have committed.
func unrecorded(err error) error {
	return explained(err, "the database refused, so nothing was recorded")
}

func explained(err error, refused string) error {
	switch answer, ok := refusal(err); {
	case err == nil:
		return nil
	case ok && answer.Code == lockNotAvailable:
		return kv.Errorf(kv.ErrUnavailable, "%s (%s): another connection is holding its tables, so end that or try again", refused, answer.Message)
	case ok:
		return fmt.Errorf("%s (%s): check its log", refused, answer.Message)
	}
	return kv.Errorf(kv.ErrUnavailable, "can't reach the database (%s): check that it is running, and the URL",
		strings.Join(strings.Fields(err.Error()), " "))
}
