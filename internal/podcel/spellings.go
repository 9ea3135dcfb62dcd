package podcel

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/parser"
)

// An author who is unsure of a value's type may write it in both: true and "true".
// That gives right answers, so it is enough that one of the spellings fits.

// alsoQuoted finds a list such as [true, "true"].
func alsoQuoted(element, items union) bool {
	return element.isConstant() && slices.ContainsFunc(items, func(s *shape) bool {
		return s.constant != nil && s.kind != element[0].kind && fmt.Sprint(s.constant) == fmt.Sprint(element[0].constant)
	})
}

// comparisonIn gives the comparison by which a chain lists the values of one thing.
var comparisonIn = map[string]string{operators.LogicalOr: operators.Equals, operators.LogicalAnd: operators.NotEquals}

// noteSpellings lets each literal of x == true || x == "true" stand for both.
func (c *typeCheck) noteSpellings(chain ast.Expr) {
	type test struct{ subject, value string }
	literals := map[test][]ast.Expr{}
	operator := chain.AsCall().FunctionName()
	for _, operand := range operandsOf(chain, operator) {
		if operand.AsCall().FunctionName() != comparisonIn[operator] {
			continue
		}
		subject, literal := operand.AsCall().Args()[0], operand.AsCall().Args()[1]
		if subject.Kind() == ast.LiteralKind {
			subject, literal = literal, subject
		}
		if source, err := parser.Unparse(subject, c.ast.SourceInfo()); err == nil && literal.Kind() == ast.LiteralKind {
			key := test{source, fmt.Sprint(literal.AsLiteral())}
			literals[key] = append(literals[key], literal)
		}
	}
	for _, same := range literals {
		var all union
		for _, literal := range same {
			all = all.or(c.literal(literal))
		}
		for _, literal := range same {
			// A part of a longer chain knows no more than the whole did.
			if c.spellings[literal.ID()] == nil {
				c.spellings[literal.ID()] = all
			}
		}
	}
}

func operandsOf(e ast.Expr, operator string) (operands []ast.Expr) {
	if e.AsCall().FunctionName() != operator {
		return []ast.Expr{e}
	}
	for _, arg := range e.AsCall().Args() {
		operands = append(operands, operandsOf(arg, operator)...)
	}
	return operands
}
