package httpd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"

	"countersign/guard"
	"countersign/store"
)

// refusal is an error as the caller is told it.
type refusal struct {
	status int
	why    string
	header [2]string
}

func (r *refusal) Error() string { return r.why }

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, why: fmt.Sprintf(format, args...)}
}

func refusalOf(err error) *refusal {
	if no, ok := errors.AsType[*refusal](err); ok {
		return no
	}
	if capped, ok := errors.AsType[*guard.CapError](err); ok {
		seconds := max(int64(math.Ceil(capped.Wait.Seconds())), 1)
		return &refusal{http.StatusTooManyRequests, capped.Why, [2]string{"Retry-After", strconv.FormatInt(seconds, 10)}}
	}
	if errors.Is(err, guard.ErrBadToken) {
		return &refusal{http.StatusUnauthorized, guard.ErrBadToken.Error(), [2]string{"WWW-Authenticate", "Bearer"}}
	}
	for kind, status := range map[error]int{
		guard.ErrWrongToken: http.StatusForbidden, guard.ErrNotFound: http.StatusNotFound,
		guard.ErrInvalid: http.StatusBadRequest, guard.ErrConflict: http.StatusConflict,
	} {
		if errors.Is(err, kind) {
			return &refusal{status: status, why: err.Error()}
		}
	}
	// The cause names paths and hosts, so it goes only to the log.
	return &refusal{
		http.StatusServiceUnavailable, "the store or the model is not available: try again, and give a proposal the same key",
		[2]string{"Retry-After", "1"},
	}
}

// body reads at most limit bytes.
func body(r *http.Request, limit int64) ([]byte, error) {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d KiB: shorten it", limit>>10)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if _, over := errors.AsType[*http.MaxBytesError](err); over || int64(len(data)) > limit {
		return nil, tooLarge
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "the body broke off, or took over %s: send it again", bodyTime)
	}
	return data, nil
}

// fields is a small JSON object. It keeps every value of a name, in any letter case, so that none can hide behind another.
type fields map[string][]json.RawMessage

func readFields(r *http.Request, example string) (fields, error) {
	data, err := body(r, maxText)
	if err != nil {
		return nil, err
	}
	found, decoder := fields{}, json.NewDecoder(bytes.NewReader(data))
	if opening, _ := decoder.Token(); opening != json.Delim('{') || !json.Valid(data) {
		return nil, refuse(http.StatusBadRequest, "the body must be a JSON object, such as %s", example)
	}
	for decoder.More() {
		var value json.RawMessage
		token, _ := decoder.Token() // the whole is valid
		name := strings.ToLower(fmt.Sprint(token))
		_ = decoder.Decode(&value)
		found[name] = append(found[name], value)
	}
	return found, nil
}

// scalar reads text or a number, and null as empty.
func scalar(value json.RawMessage) (text string, ok bool) {
	var number json.Number
	if json.Unmarshal(value, &text) == nil {
		return text, true
	}
	ok = json.Unmarshal(value, &number) == nil
	return store.Decimal(number), ok
}

// text is a field that may be left out.
func (f fields) text(name string) (string, error) {
	if len(f[name]) == 0 {
		return "", nil
	}
	text, ok := scalar(f[name][0])
	if !ok || len(f[name]) > 1 {
		return "", refuse(http.StatusBadRequest, "%s must be text, and given once", name)
	}
	return text, nil
}
