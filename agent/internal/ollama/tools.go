package ollama

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ollama/ollama/api"
)

// Tool is a function that a model may call.
type Tool struct {
	Name, About string
	Params      []Param
}

// Param is one of a tool's parameters. Type is a JSON type; an array holds strings.
type Param struct {
	Name, Type, About string
	Required          bool
}

// Call is a model's use of a tool. Nothing has checked its name or its arguments.
type Call struct {
	Name string
	Args json.RawMessage
}

// CheckTools reports why a local model can't be given tools, or nil if it can.
func (c *Client) CheckTools(ctx context.Context, name string) error {
	traits, err := c.traitsOf(ctx, name)
	if err == nil && !traits.tools {
		return fmt.Errorf("%w: %s; use --agent plan, or get a model that has it with `console model pull %s`", ErrNoTools, name, DefaultModel)
	}
	return err
}

func wireTools(tools []Tool) api.Tools {
	var wired api.Tools
	for _, tool := range tools {
		params := api.ToolFunctionParameters{Type: "object", Properties: api.NewToolPropertiesMap()}
		for _, p := range tool.Params {
			property := api.ToolProperty{Type: api.PropertyType{p.Type}, Description: p.About}
			if p.Type == "array" {
				property.Items = api.ToolProperty{Type: api.PropertyType{"string"}}
			}
			params.Properties.Set(p.Name, property)
			if p.Required {
				params.Required = append(params.Required, p.Name)
			}
		}
		wired = append(wired, api.Tool{Type: "function", Function: api.ToolFunction{Name: tool.Name, Description: tool.About, Parameters: params}})
	}
	return wired
}

func wireCalls(calls []Call) []api.ToolCall {
	var wired []api.ToolCall
	for i, call := range calls {
		function := api.ToolCallFunction{Index: i, Name: call.Name}
		if json.Unmarshal(call.Args, &function.Arguments) != nil { // the API takes only an object
			function.Arguments = api.NewToolCallFunctionArguments()
		}
		wired = append(wired, api.ToolCall{Function: function})
	}
	return wired
}

func callOf(call api.ToolCall) Call {
	return Call{Name: call.Function.Name, Args: json.RawMessage(call.Function.Arguments.String())}
}
