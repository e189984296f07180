package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"countersign/store"
)

// expr parses conditions, but they are typed and evaluated here: its own machine has floats for money, accepts a
// misspelt value, and has no way to say "unknown".

type evaluator func(*scope) value

// term is a compiled part of a condition.
type term struct {
	sort    sort
	eval    evaluator
	source  string
	field   *Field   // if it is just a field
	written []string // if it is literal text, or a literal list
}

// mistake is what is wrong with one key of a rule, and the words where it is.
type mistake struct{ key, near, message string }

func mistaken(near, format string, args ...any) *mistake {
	return &mistake{key: "when", near: near, message: fmt.Sprintf(format, args...)}
}

// compiler keeps the first mistake, so that each step need not check.
type compiler struct {
	policy  *Policy
	reads   []string
	mistake *mistake
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

func (p *Policy) compile(rule *Rule) *mistake {
	for _, name := range placeholder.FindAllString(rule.card, -1) {
		if _, wrong := p.lookup(strings.Trim(name, "{}")); wrong != nil {
			wrong.key = "card"
			return wrong
		}
	}
	if rule.When == "" {
		rule.condition = constant(isTrue(true))
		return nil
	}
	tree, err := parser.Parse(rule.When)
	if err != nil {
		near, message := "", err.Error()
		if syntax, ok := errors.AsType[*file.Error](err); ok {
			runes := []rune(rule.When)
			near, message = string(runes[min(syntax.From, len(runes)):]), syntax.Message
		}
		return mistaken(near, `can't read the condition (%s): write it like amount > 20 and kind == "refund"`, message)
	}
	c := compiler{policy: p}
	rule.condition = c.as(truth, c.term(tree.Node))
	rule.reads = c.reads
	return c.mistake
}

func constant(v value) evaluator { return func(*scope) value { return v } }

func (c *compiler) fail(m *mistake) term {
	if c.mistake == nil {
		c.mistake = m
	}
	return term{sort: loose}
}

func (c *compiler) term(node ast.Node) term {
	t := c.build(node)
	t.source = node.String()
	return t
}

func (c *compiler) build(node ast.Node) term {
	switch n := node.(type) {
	case *ast.BoolNode:
		return term{sort: truth, eval: constant(isTrue(n.Value))}
	case *ast.IntegerNode:
		return term{sort: number, eval: constant(count(n.Value))}
	case *ast.FloatNode:
		return term{sort: number, eval: constant(decimal(n.Value))}
	case *ast.StringNode:
		return term{sort: text, eval: constant(words(n.Value)), written: []string{n.Value}}
	case *ast.ArrayNode:
		var items []string
		for _, item := range n.Nodes {
			literal, ok := item.(*ast.StringNode)
			if !ok {
				return c.fail(mistaken(item.String(), `a list holds text in quotes: write "%s"`, item))
			}
			items = append(items, literal.Value)
		}
		return term{sort: list, eval: constant(names(items)), written: items}
	case *ast.IdentifierNode, *ast.MemberNode:
		f, wrong := c.policy.lookup(dotted(node))
		if wrong != nil {
			return c.fail(wrong)
		}
		c.reads = append(c.reads, f.Name)
		return term{sort: f.sort, field: &f, eval: func(s *scope) value { return s.read(f) }}
	case *ast.UnaryNode:
		if n.Operator == "not" || n.Operator == "!" {
			return term{sort: truth, eval: negate(c.as(truth, c.term(n.Node)))}
		}
		return c.binary(n.Operator, term{sort: number, eval: constant(count(0))}, c.term(n.Node))
	case *ast.BinaryNode:
		return c.binary(n.Operator, c.term(n.Left), c.term(n.Right))
	}
	return c.fail(mistaken(node.String(), "a condition can't use %s: %s", node, operatorHelp))
}

const operatorHelp = "it has and, or, not, ==, !=, <, <=, >, >=, +, -, *, /, in, contains, startsWith and endsWith"

func dotted(node ast.Node) string {
	if member, ok := node.(*ast.MemberNode); ok {
		if property, ok := member.Property.(*ast.StringNode); ok {
			return dotted(member.Node) + "." + property.Value
		}
	}
	return node.String()
}

func (c *compiler) binary(operator string, left, right term) term {
	switch operator {
	case "and", "&&":
		return term{sort: truth, eval: connect(false, c.as(truth, left), c.as(truth, right))}
	case "or", "||":
		return term{sort: truth, eval: connect(true, c.as(truth, left), c.as(truth, right))}
	case "+", "-", "*", "/":
		return term{sort: number, eval: calculate(operator, c.as(number, left), c.as(number, right))}
	case "<", "<=", ">", ">=":
		return term{sort: truth, eval: compare(orderings[operator], c.as(number, left), c.as(number, right))}
	case "==":
		return term{sort: truth, eval: c.equal(left, right)}
	case "!=":
		return term{sort: truth, eval: negate(c.equal(left, right))}
	case "in":
		c.checkValues(left, right)
		return term{sort: truth, eval: compare(isIn, c.as(text, left), c.as(list, right))}
	case "contains", "startsWith", "endsWith":
		if left.field != nil && left.field.phrases {
			return term{sort: truth, eval: compare(searches(operator), left.eval, c.as(text, right))}
		} else if left.sort == list && operator == "contains" {
			return c.binary("in", right, left)
		}
		return term{sort: truth, eval: compare(searches(operator), c.as(text, left), c.as(text, right))}
	}
	return c.fail(mistaken(operator, "a condition can't use %s: %s", operator, operatorHelp))
}

func (c *compiler) equal(left, right term) evaluator {
	shared := left.sort
	if shared == loose {
		shared = right.sort
	}
	if shared == list {
		c.fail(mistaken(left.source, `%s is a list: test it with in, as in "high_value" in tags`, left.source))
	}
	c.checkValues(left, right)
	return compare(isEqual, c.as(shared, left), c.as(shared, right))
}

// checkValues refuses a written value that the field beside it can never have.
func (c *compiler) checkValues(a, b term) {
	if b.field != nil {
		a, b = b, a
	}
	if a.field != nil && a.field.Name == "currency" {
		for _, word := range b.written {
			if _, err := store.ParseCurrency(word); err != nil {
				c.fail(mistaken(word, "%v", err))
			}
		}
	}
	if a.field == nil || a.field.values == nil {
		return
	}
	known := a.field.values(c.policy)
	for _, word := range b.written {
		if !slices.Contains(known, strings.ToLower(word)) {
			c.fail(mistaken(word, "%s", undeclared(a.field.what, word, known)))
		}
	}
}

// as gives a term as the sort that its place needs.
func (c *compiler) as(want sort, t term) evaluator {
	switch {
	case t.sort == loose:
		return convert(want, t)
	case t.sort != want:
		hint := map[sort]string{
			text: "put text in quotes", number: "write numbers without quotes", list: `write a list as ["a", "b"]`,
			truth: "compare it with something",
		}
		c.fail(mistaken(t.source, "%s is %s where %s is needed: %s", t.source, t.sort, want, hint[want]))
	}
	return t.eval
}
