package shopifytest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"countersign/ui/internal/connect/fake"
)

// Operation is a request, as it was sent.
type Operation struct {
	Query     string
	Variables map[string]any
}

// object is a GraphQL object. A field's value is a scalar, an object, a list of objects, or a resolver of one of those.
type object map[string]any

// resolver gives a field's value for its arguments. An @idempotent key is the argument "@key".
type resolver func(args object) any

// problem is a value that stands for one of GraphQL's top-level errors.
type problem struct{ code, message string }

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /admin/oauth/access_token", func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, 1<<20)
		if r.FormValue("grant_type") != "client_credentials" || r.FormValue("client_id") != ClientID || r.FormValue("client_secret") != ClientSecret {
			http.Error(w, `{"error":"invalid_request"}`, http.StatusBadRequest)
			return
		}
		_, _ = w.Write(encode(object{"access_token": Token, "expires_in": 86399}))
	})
	mux.HandleFunc("POST /admin/api/{version}/graphql.json", s.graphql)
	return mux
}

func encode(o object) []byte {
	data, _ := json.Marshal(o) // it holds only strings, numbers, times and more objects
	return data
}

func (s *Server) graphql(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("X-Shopify-Access-Token") != Token {
		http.Error(w, `{"errors":"Invalid API key or access token"}`, http.StatusUnauthorized)
		return
	}
	var sent Operation
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
		http.Error(w, `{"errors":"Bad request"}`, http.StatusBadRequest)
		return
	}
	document, err := parser.ParseQuery(&ast.Source{Input: sent.Query})
	if err != nil {
		_, _ = w.Write(encode(object{"errors": []object{{"message": err.Error()}}}))
		return
	}
	run := execution{document: document, variables: sent.Variables}
	var answer []byte
	s.Change(func() {
		s.Operations = append(s.Operations, sent)
		if s.Throttle > 0 {
			s.Throttle--
			answer = throttled
		} else if document.Operations[0].Operation == ast.Query {
			answer = run.answer(s.queries())
		}
	})
	if answer != nil {
		_, _ = w.Write(answer)
		return
	}
	s.Write(w, func(fault fake.Fault) (int, []byte) {
		if fault != fake.ErrorBefore {
			answer = run.answer(s.mutations(fault))
		}
		if fault == fake.ErrorBefore || fault == fake.ErrorAfter {
			return http.StatusInternalServerError, []byte(`{"errors":"Internal Server Error"}`)
		}
		return http.StatusOK, answer
	})
}

// throttled asks for a wait of six seconds.
var throttled = encode(object{
	"errors": []object{{"message": "Throttled", "extensions": object{"code": "THROTTLED"}}},
	"extensions": object{"cost": object{
		"requestedQueryCost": 700, "throttleStatus": object{"maximumAvailable": 2000, "currentlyAvailable": 100, "restoreRate": 100},
	}},
})

// needs guards a field with a scope.
func (s *Server) needs(scope string, resolve resolver) resolver {
	return func(args object) any {
		if !slices.Contains(s.Scopes, scope) {
			return problem{"ACCESS_DENIED", fmt.Sprintf("Access denied. Required access: `%s` access scope.", scope)}
		}
		return resolve(args)
	}
}

// execution answers with only the fields that are asked for, and with an error for one that the fake doesn't have.
type execution struct {
	document  *ast.QueryDocument
	variables map[string]any
	errors    []object
}

func (e *execution) answer(root object) []byte {
	answer := object{"data": e.value(root, e.document.Operations[0].SelectionSet)}
	if e.errors != nil {
		answer["errors"] = e.errors
	}
	return encode(answer)
}

func (e *execution) value(value any, selections ast.SelectionSet) any {
	switch value := value.(type) {
	case problem:
		e.errors = append(e.errors, object{"message": value.message, "extensions": object{"code": value.code}})
		return nil
	case object:
		selected := object{}
		e.selectInto(selected, value, selections)
		return selected
	case []object:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = e.value(item, selections)
		}
		return list
	}
	return value
}

func (e *execution) selectInto(selected, from object, selections ast.SelectionSet) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.FragmentSpread:
			e.selectInto(selected, from, e.document.Fragments.ForName(selection.Name).SelectionSet)
		case *ast.InlineFragment:
			e.selectInto(selected, from, selection.SelectionSet)
		case *ast.Field:
			value, known := from[selection.Name]
			if !known {
				value = problem{"undefinedField", "The fake has no field " + selection.Name}
			}
			if resolve, ok := value.(resolver); ok {
				value = resolve(e.arguments(selection))
			}
			selected[selection.Alias] = e.value(value, selection.SelectionSet)
		}
	}
}

func (e *execution) arguments(field *ast.Field) object {
	args := object{}
	for _, argument := range field.Arguments {
		args[argument.Name], _ = argument.Value.Value(e.variables) // it fails only for a number out of range
	}
	if directive := field.Directives.ForName("idempotent"); directive != nil {
		args["@key"], _ = directive.Arguments.ForName("key").Value.Value(e.variables)
	}
	return args
}

// decode gives the arguments a type.
func decode[T any](args object) (typed T) {
	_ = json.Unmarshal(encode(args), &typed) // what doesn't fit is left out, and refused as missing
	return typed
}
