package policy

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"countersign/store"
)

// table reads typed values from one TOML table. A getter that finds a mistake reports it and returns the fallback,
// so that one run finds every mistake. Keys and names are read in any letter case.
type table struct {
	doc    *document
	path   string
	values map[string]any
	known  []string
}

func (d *document) table(path string, values map[string]any) *table {
	t := &table{doc: d, path: path, values: map[string]any{}}
	for key, value := range values {
		if t.has(strings.ToLower(key)) {
			t.fail(key, "", "%s is set twice, in different letter case: keep one", key)
		}
		t.values[strings.ToLower(key)] = value
	}
	return t
}

func (t *table) fail(key, near, format string, args ...any) {
	t.doc.report(join(t.path, key), near, fmt.Sprintf(format, args...))
}

func (t *table) has(key string) bool { return t.values[key] != nil }
func (t *table) keys() []string      { return slices.Sorted(maps.Keys(t.values)) }

func (t *table) require(keys ...string) {
	for _, key := range keys {
		if !t.has(key) {
			t.fail(key, "", "%s is missing: add it, as in the default policy", join(t.path, key))
		}
	}
}

// finish reports the keys that no getter asked for. A key of the top table is easily put below a heading by mistake.
func (t *table) finish(top *table) {
	for _, key := range t.keys() {
		switch {
		case slices.Contains(t.known, key):
		case slices.Contains(top.known, key):
			t.fail(key, "", "%s belongs at the top of the file: move it above the first [heading]", key)
		default:
			t.fail(key, "", "%s", Unknown("key", key, t.known))
		}
	}
}

func typed[T any](t *table, key, want string, fallback T) T {
	t.known = append(t.known, key)
	value, ok := t.values[key].(T)
	if ok {
		return value
	}
	if t.has(key) {
		t.fail(key, "", "%s must be %s", key, want)
	}
	return fallback
}

func (t *table) text(key string) string {
	return strings.TrimSpace(typed(t, key, `text in quotes: "..."`, ""))
}

func (t *table) truth(key string) bool { return typed(t, key, "true or false, without quotes", false) }

func (t *table) choice(key, fallback string, choices ...string) string {
	text := t.text(key)
	if choice := strings.ToLower(text); slices.Contains(choices, choice) {
		return choice
	}
	if _, given := t.values[key].(string); given {
		t.fail(key, text, "%s", Unknown(key, text, choices))
	}
	return fallback
}

func (t *table) whole(key string, fallback, least int) int {
	n := typed(t, key, fmt.Sprintf("a whole number without quotes, such as %d", fallback), int64(fallback))
	if n < int64(least) || n > 1e6 {
		t.fail(key, "", "%s must be from %d to 1000000", key, least)
	}
	return int(n)
}

func (t *table) share(key string, fallback float64) float64 {
	if n, ok := t.values[key].(int64); ok {
		t.values[key] = float64(n)
	}
	share := typed(t, key, "a number from 0 to 1, without quotes", fallback)
	if !(share >= 0 && share <= 1) {
		t.fail(key, "", "%s must be from 0 to 1, such as 0.8", key)
	}
	return share
}

func (t *table) amount(key string, currency store.Currency) store.Cents {
	switch number := t.values[key].(type) {
	case int64:
		t.values[key] = strconv.FormatInt(number, 10)
	case float64:
		t.values[key] = strconv.FormatFloat(number, 'f', -1, 64)
	}
	amount, err := currency.Parse(typed(t, key, "an amount, such as 12.50", "0"))
	if err != nil {
		t.fail(key, "", "%s: %v", key, err)
	}
	return amount
}

var durationForm = regexp.MustCompile(`^(\d{1,4}) ?(s|m|h|d)(?:ec(?:ond)?|in(?:ute)?|our|ay)?s?$`)

func (t *table) duration(key string, fallback time.Duration) time.Duration {
	text := typed(t, key, `a time in quotes, such as "4h"`, "")
	if _, given := t.values[key].(string); !given {
		return fallback
	}
	parts := durationForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil || strings.Trim(parts[1], "0") == "" {
		t.fail(key, text, `%s must be a time such as "30m", "4h" or "7d"`, key)
		return fallback
	}
	count, _ := strconv.Atoi(parts[1])
	units := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
	return time.Duration(count) * units[parts[2]]
}

// names reads a list of names, which must be among the known ones unless known is nil.
func (t *table) names(key, what string, known []string) []string {
	names := []string{}
	for _, item := range typed[[]any](t, key, `a list, such as ["a", "b"]`, nil) {
		text, ok := item.(string)
		name := strings.ToLower(strings.TrimSpace(text))
		if what == "kind" {
			name = KindName(name)
		}
		switch {
		case !ok || name == "":
			t.fail(key, "", `%s must list names in quotes, such as ["a", "b"]`, key)
		case known != nil && !slices.Contains(known, name):
			t.fail(key, text, "%s", undeclared(what, text, known))
		case !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names
}

func undeclared(what, word string, known []string) string {
	message := Unknown(what, word, known)
	if declare := declaredIn[what]; declare != "" {
		message += fmt.Sprintf(" (a name of your own goes in %s first)", declare)
	}
	return message
}

var declaredIn = map[string]string{
	"kind": "other_kinds", "tag": "tags", "environment": "environments", "label": "tags or other_kinds",
}

func (t *table) sub(key string) *table {
	path := join(t.path, key)
	return t.doc.table(path, typed[map[string]any](t, key, "a table: ["+path+"]", nil))
}

func (t *table) subs(key string) []*table {
	var tables []*table
	want := "a series of tables, each headed [[" + key + "]]"
	for i, item := range typed[[]any](t, key, want, nil) {
		values, ok := item.(map[string]any)
		if !ok {
			t.fail(key, "", "%s must be %s", key, want)
			break
		}
		tables = append(tables, t.doc.table(join(key, strconv.Itoa(i)), values))
	}
	return tables
}
