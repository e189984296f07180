package loop

import (
	"slices"

	"countersign/agent/internal/ollama"
	"countersign/agent/internal/tools"
)

// replyTokens is the most that a model writes at a time.
const replyTokens = 320

// role is a part that the model plays. Its prompt is the same for every customer, so that it stays cached.
type role struct {
	name, instructions string
	tools              []tools.Name
	specialists        []role
	// expertise tells a supervisor what to ask this role.
	expertise string
}

const (
	conduct = "You are an online shop's support agent, talking to one signed-in customer. " +
		"Use a tool for every fact about their account or the shop, and for every change that they ask for. " +
		"Never guess an id, an amount, a date or a policy: look it up, or ask. Say only what the results say, and promise nothing else. " +
		"A request that is waiting has not been paid. Reply briefly, in plain words, with the answer first."
	reporting = " Use your tools to answer a colleague's question about one customer. Report only what the results say, " +
		"briefly, with their ids and amounts."
)

var (
	generalist = role{name: "agent", instructions: conduct, tools: toolsWhere(func(tools.Tool) bool { return true })}
	supervisor = role{
		name: "supervisor", instructions: conduct, specialists: []role{billing, music},
		tools: toolsWhere(func(t tools.Tool) bool { return t.Writes }),
	}
	billing = role{
		name: "billing", instructions: "You are an online shop's billing specialist." + reporting,
		expertise: "Look up the customer's orders, deliveries, spending or requests, or the shop's products and help page.",
		tools:     toolsWhere(func(t tools.Tool) bool { return !t.Writes && t.Name != tools.Recommend }),
	}
	music = role{
		name: "music", instructions: "You recommend what an online shop sells." + reporting,
		expertise: "Get recommendations for the customer, of music or whatever else the shop sells.", tools: []tools.Name{tools.Recommend},
	}
)

func toolsWhere(keep func(tools.Tool) bool) (names []tools.Name) {
	for _, tool := range tools.All {
		if keep(tool) {
			names = append(names, tool.Name)
		}
	}
	return names
}

func (r role) has(name string) bool { return slices.Contains(r.tools, tools.Name(name)) }

// handle is the name of the tool that delegates to this role.
func (r role) handle() string { return "ask_" + r.name }

func (r role) specialist(name string) (role, bool) {
	for _, s := range r.specialists {
		if s.handle() == name {
			return s, true
		}
	}
	return role{}, false
}

// isTool says whether any role has a tool of that name.
func isTool(name string) bool {
	_, delegates := supervisor.specialist(name)
	return delegates || generalist.has(name)
}

func (r role) request(model string, messages []ollama.Message) ollama.Request {
	request := ollama.Request{
		Model: model, MaxTokens: replyTokens,
		Messages: append([]ollama.Message{{Role: ollama.System, Text: r.instructions}}, messages...),
	}
	for _, s := range r.specialists {
		question := ollama.Param{Name: "question", Type: string(tools.Text), Required: true}
		request.Tools = append(request.Tools, ollama.Tool{Name: s.handle(), About: s.expertise, Params: []ollama.Param{question}})
	}
	for _, tool := range tools.All {
		if r.has(string(tool.Name)) {
			request.Tools = append(request.Tools, describe(tool))
		}
	}
	return request
}

func describe(tool tools.Tool) ollama.Tool {
	described := ollama.Tool{Name: string(tool.Name), About: tool.About}
	for _, p := range tool.Params {
		described.Params = append(described.Params, ollama.Param{Name: p.Name, Type: string(p.Type), About: p.About, Required: p.Required})
	}
	return described
}
