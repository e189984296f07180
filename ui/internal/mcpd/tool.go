package mcpd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/guard"
	"countersign/store"
)

// tool is one thing that a caller can do.
type tool struct {
	name, about   string
	input, output *jsonschema.Schema
	writes        bool
	// run returns a value of the output's shape.
	run func(context.Context, *guard.Bearer, json.RawMessage) (any, error)
}

func (t tool) describe() *mcp.Tool {
	return &mcp.Tool{
		Name: t.name, Description: t.about, InputSchema: t.input, OutputSchema: t.output,
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: !t.writes, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false),
		},
	}
}

// shapeOf is the schema of one of our own results.
func shapeOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // the types are ours, and a test lists the tools
	}
	return schema
}

// refusal is a call that failed for a reason that the caller can be told.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// tellable is false for a failure of the store, which names paths and hosts.
func tellable(err error) bool {
	_, refused := errors.AsType[refusal](err)
	_, capped := errors.AsType[*guard.CapError](err)
	return refused || capped || slices.ContainsFunc([]error{
		guard.ErrInvalid, guard.ErrConflict, guard.ErrNotFound, guard.ErrBadToken, guard.ErrWrongToken, guard.ErrTooManyHolds,
	}, func(kind error) bool { return errors.Is(err, kind) })
}

// handler gives every failure as a result, which a client shows to its model, and not as an error of the protocol.
func (d *Door) handler(t tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		args := bytes.TrimSpace(request.Params.Arguments)
		if len(args) == 0 || string(args) == "null" {
			args = []byte("{}")
		}
		value, err := t.run(ctx, bearerIn(ctx), args)
		if err != nil && !tellable(err) {
			if ctx.Err() == nil {
				d.Log.Error("tool failed", "tool", t.name, "cause", guard.Redact(err.Error()))
			}
			err = refusal("the store is not available: make the same call again, which is safe")
		}
		if err != nil {
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: guard.Redact(err.Error())}}}, nil
		}
		data, err := store.JSON(value)
		asText := &mcp.TextContent{Text: string(data)} // for clients that don't read structured results
		return &mcp.CallToolResult{StructuredContent: json.RawMessage(data), Content: []mcp.Content{asText}}, err
	}
}

// properties are the arguments of a tool.
type properties = map[string]*jsonschema.Schema

func object(of properties, required ...string) *jsonschema.Schema {
	none := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	return &jsonschema.Schema{Type: "object", Properties: of, Required: required, AdditionalProperties: none}
}

func text(about string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: about}
}

func texts(about string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Description: about, Items: text("")}
}

func whole(about string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Description: about, Minimum: new(0.0)}
}

// arguments are a call's, each as text. One that was left out, or given as null, is empty.
type arguments map[string]string

// number is an argument that the schema has as an integer, or 0.
func (a arguments) number(name string) int {
	n, _ := strconv.Atoi(a[name]) // readArguments has checked it
	return n
}

// simple makes a tool whose arguments are all texts and whole numbers.
func simple[T any](t tool, run func(context.Context, *guard.Bearer, arguments) (T, error)) tool {
	t.output = shapeOf[T]()
	t.run = func(ctx context.Context, b *guard.Bearer, raw json.RawMessage) (any, error) {
		args, err := readArguments(t.input, raw)
		if err != nil {
			return nil, err
		}
		return run(ctx, b, args)
	}
	return t
}

// readArguments is strict about which arguments there are, and not about quotes: models write an id as 341 or as "341".
func readArguments(schema *jsonschema.Schema, raw json.RawMessage) (arguments, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil {
		return nil, refuse("the arguments must be a JSON object")
	}
	args := arguments{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property, known := schema.Properties[name]
		if !known {
			return nil, refuse("there is no argument %.40q: the tool takes %s", guard.Redact(name),
				strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "))
		}
		var value string
		var number json.Number
		if json.Unmarshal(given[name], &value) != nil {
			if json.Unmarshal(given[name], &number) != nil {
				return nil, refuse("%s must be text or a number", name)
			}
			value = store.Decimal(number)
		}
		if args[name] = strings.TrimSpace(value); property.Type == "integer" && args[name] != "" {
			args[name] = strings.TrimSuffix(args[name], ".0")
			if _, err := strconv.ParseUint(args[name], 10, 31); err != nil {
				return nil, refuse("%s must be a whole number, such as 10", name)
			}
		}
	}
	for _, name := range schema.Required {
		if args[name] == "" {
			return nil, refuse("%s is required", name)
		}
	}
	return args, nil
}
