package shopify

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"countersign/store"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/shopifytest"
)

// definition is any part of a schema as introspection gives it: a type, a reference to one, a field or an argument.
type definition struct {
	Kind, Name                                        string
	Type, OfType                                      *definition
	DefaultValue                                      *string
	IsDeprecated                                      bool
	Fields, InputFields, Args, EnumValues, Interfaces []definition
	PossibleTypes                                     []definition
	Locations                                         []string
}

func (d definition) reference() string {
	switch d.Kind {
	case "NON_NULL":
		return d.OfType.reference() + "!"
	case "LIST":
		return "[" + d.OfType.reference() + "]"
	}
	return d.Name
}

// written leaves out what is deprecated, so that using it is an error.
func written(open string, parts []definition, between, end string) string {
	var texts []string
	for _, part := range parts {
		text := part.Name + written("(", part.Args, " ", ")")
		if part.Type != nil {
			text += ": " + part.Type.reference()
		}
		if part.DefaultValue != nil {
			text += " = " + *part.DefaultValue
		}
		if !part.IsDeprecated {
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return ""
	}
	return open + strings.Join(texts, between) + end
}

func loadSchema(t *testing.T) *ast.Schema {
	name := filepath.Join("shopify", "admin_"+APIVersion+".json.gz")
	if os.Getenv("CONSOLE_TEST_DATA") == "" {
		t.Skipf("set CONSOLE_TEST_DATA to a folder with %s, to check operations against Shopify's own schema", name)
	}
	file := must(os.Open(filepath.Join(os.Getenv("CONSOLE_TEST_DATA"), name)))
	defer file.Close()
	var introspection struct {
		Data struct {
			Schema struct{ Types, Directives []definition } `json:"__schema"`
		}
	}
	if err := json.NewDecoder(must(gzip.NewReader(file))).Decode(&introspection); err != nil {
		t.Fatal(err)
	}
	var sdl strings.Builder
	sdl.WriteString("schema { query: QueryRoot mutation: Mutation }\n")
	for _, d := range introspection.Data.Schema.Directives {
		if d.Name == "idempotent" {
			fmt.Fprintln(&sdl, "directive @"+d.Name, written("(", d.Args, " ", ")"), "on", strings.Join(d.Locations, "|"))
		}
	}
	for _, d := range introspection.Data.Schema.Types {
		// Only Node is needed of the interfaces, and the others have fields that are deprecated in some types alone.
		node := slices.DeleteFunc(d.Interfaces, func(i definition) bool { return i.Name != "Node" || d.Name != "OrderCancelJobResult" })
		switch members := written("{ ", slices.Concat(d.Fields, d.InputFields, d.EnumValues), " ", " }"); {
		case strings.HasPrefix(d.Name, "__") || slices.Contains([]string{"String", "Int", "Float", "Boolean", "ID"}, d.Name):
		case d.Kind == "UNION" || members == "":
			fmt.Fprintln(&sdl, "scalar", d.Name)
		default:
			keyword := map[string]string{"OBJECT": "type", "INPUT_OBJECT": "input", "ENUM": "enum", "INTERFACE": "interface"}[d.Kind]
			fmt.Fprintln(&sdl, keyword, d.Name, written("implements ", node, " & ", ""), members)
		}
	}
	return must(gqlparser.LoadSchema(&ast.Source{Input: sdl.String()}))
}

func validate(schema *ast.Schema, sent shopifytest.Operation) (*ast.OperationDefinition, error) {
	document, problems := gqlparser.LoadQueryWithRules(schema, sent.Query, nil)
	if problems != nil {
		return nil, problems
	}
	operation := document.Operations[0]
	for name := range sent.Variables {
		if operation.VariableDefinitions.ForName(name) == nil {
			return nil, errors.New("it has no variable " + name)
		}
	}
	_, err := validator.VariableValues(schema, operation, sent.Variables)
	return operation, err
}

// cost is by Shopify's published rule: 1 for an object, and 2 for a connection with its nodes as many times as are asked
// for. Shopify now charges less than that for large pages. The page of orders is taken as one, which it can shrink to.
func cost(selections ast.SelectionSet, times int64) (sum int64) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.FragmentSpread:
			sum += cost(s.Definition.SelectionSet, times)
		case *ast.InlineFragment:
			sum += cost(s.SelectionSet, times)
		case *ast.Field:
			switch first := s.Arguments.ForName("first"); {
			case first != nil:
				sum += 2 + cost(s.SelectionSet, must(first.Value.Value(map[string]any{"first": int64(1)})).(int64))
			case s.Name == "nodes":
				sum += times * (1 + cost(s.SelectionSet, 1))
			case len(s.SelectionSet) > 0:
				sum += 1 + cost(s.SelectionSet, 1)
			}
		}
	}
	return sum
}

// sendEverything leads the client down every path that has an operation of its own.
func sendEverything(t *testing.T) []shopifytest.Operation {
	s, c := start(t)
	s.Change(func() { s.CancelPolls, s.MaxPage = 2, 1 })
	must(c.Check(t.Context(), connect.Paying))
	s.Dispute(longOrder(s, 30), 100, "NEEDS_RESPONSE")
	refunded, cancelled := s.Add(mugs()), s.Add(mugs())
	_, position := changes(t, c, "")
	changes(t, c, position)
	refund := instruction(t, c, refunded, store.Terms{Kind: store.Refund, Lines: []store.LineID{"1", "3"}, Amount: 4860})
	refund.Order.PlatformID = ""
	address := instruction(t, c, refunded, store.Terms{Kind: store.AddressChange})
	address.Address = "9 Elm St, Salem, OR 97301"
	cancel := instruction(t, c, cancelled, store.Terms{Kind: store.Cancellation, Amount: 7020})
	if err := errors.Join(carryOut(t, c, refund), carryOut(t, c, address), carryOut(t, c, cancel)); err != nil {
		t.Fatal(err)
	}
	return s.Operations
}

func TestEveryOperationFitsShopifysSchema(t *testing.T) {
	schema := loadSchema(t)
	for _, wrong := range []shopifytest.Operation{
		{Query: `{ order(id: "1") { title2 } }`},
		{Query: `{ order(id: "1") { totalPrice } }`},
		{Query: refundMutation, Variables: map[string]any{"key": "k", "input": map[string]any{"orderId": "1", "nte": ""}}},
		{Query: refundMutation, Variables: map[string]any{"key": "k", "input": map[string]any{"orderId": "1", "currency": "DOLLARS"}}},
	} {
		if _, err := validate(schema, wrong); err == nil {
			t.Fatalf("%v passed, so the schema checks nothing", wrong)
		}
	}
	checked := map[string]bool{}
	for _, sent := range sendEverything(t) {
		operation, err := validate(schema, sent)
		if err != nil {
			t.Fatalf("%v\n%v", err, sent)
		}
		if points := cost(operation.SelectionSet, 1); points > 1000 {
			t.Errorf("%s may cost %d points, and Shopify allows 1,000", operation.Name, points)
		}
		checked[operation.Name] = true
	}
	for _, found := range regexp.MustCompile("`(?:query|mutation) (\\w+)").FindAllSubmatch(must(os.ReadFile("operations.go")), -1) {
		if !checked[string(found[1])] {
			t.Errorf("the operation %s was never sent, so it wasn't checked", found[1])
		}
	}
}
