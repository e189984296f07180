package postgres

import (
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"countersign/store/internal/kv"
)

func TestARefusalIsKnownInAnyLanguage(t *testing.T) {
	refused := unrecorded(&pgconn.PgError{Severity: "FEHLER", SeverityUnlocalized: "ERROR", Message: "verletzt"})
	if !strings.Contains(refused.Error(), "nothing was recorded") || errors.Is(refused, kv.ErrUnavailable) {
		t.Errorf("a refusal gave %v", refused)
	}
	if ended := unrecorded(&pgconn.PgError{Severity: "ВАЖНО", SeverityUnlocalized: "FATAL"}); !errors.Is(ended, kv.ErrUnavailable) {
		t.Errorf("the end of a connection gave %v", ended)
	}
}
