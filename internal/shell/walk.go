package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// list takes every command to succeed, so all that && joins is taken to run.
func (sh *shell) list(f flow, stmts ...*syntax.Stmt) {
	defer sh.descend()()
	for _, stmt := range stmts {
		if stmt == nil || !sh.spend(nodeCost) {
			return
		}
		runner := sh
		if stmt.Background || stmt.Disown {
			runner = sh.fork()
		}
		runner.command(stmt.Cmd, runner.redirect(stmt.Redirs, f))
	}
}

// either follows branches of which any one, or none, may run.
func (sh *shell) either(f flow, branches ...[]*syntax.Stmt) {
	before := sh.fork()
	for _, stmts := range branches {
		branch := before.fork()
		branch.list(f, stmts...)
		sh.join(branch)
	}
}

func (sh *shell) command(cmd syntax.Command, f flow) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		sh.sideEffects(cmd)
		sh.call(cmd, f)
	case *syntax.DeclClause:
		sh.sideEffects(cmd)
		sh.declare(cmd, f)
	case *syntax.BinaryCmd:
		sh.binary(cmd, f)
	case *syntax.Block:
		sh.list(f, cmd.Stmts...)
	case *syntax.Subshell:
		sh.fork().list(f, cmd.Stmts...)
	case *syntax.IfClause:
		var branches [][]*syntax.Stmt
		for ; cmd != nil; cmd = cmd.Else {
			branches = append(branches, slices.Concat(cmd.Cond, cmd.Then))
		}
		sh.either(f, branches...)
	case *syntax.CaseClause:
		sh.sideEffects(cmd.Word)
		var branches [][]*syntax.Stmt
		for _, item := range cmd.Items {
			branches = append(branches, item.Stmts)
		}
		sh.either(f, branches...)
	case *syntax.ForClause:
		sh.forClause(cmd, f)
	case *syntax.TimeClause:
		sh.list(f, cmd.Stmt)
	case *syntax.FuncDecl:
		sh.define(cmd, f)
	case nil:
	default: // It is a test, arithmetic, or another loop or block.
		sh.either(f, sh.sideEffects(cmd))
	}
}

func (sh *shell) define(decl *syntax.FuncDecl, f flow) {
	chain, ok := decl.Body.Cmd.(*syntax.BinaryCmd)
	switch {
	case ok: // The parser takes the b of "f() { a; } && b" for part of the body.
		alone := &syntax.Stmt{Cmd: &syntax.FuncDecl{Name: decl.Name, Body: chain.X}}
		sh.binary(&syntax.BinaryCmd{Op: chain.Op, X: alone, Y: chain.Y}, f)
	case decl.Name != nil:
		sh.functions[decl.Name.Value] = decl.Body
	case decl.Names == nil: // zsh runs a function without a name at once.
		sh.list(f, decl.Body)
	}
}

func (sh *shell) binary(cmd *syntax.BinaryCmd, f flow) {
	switch cmd.Op {
	case syntax.AndStmt:
		sh.list(f, cmd.X, cmd.Y)
	case syntax.OrStmt:
		sh.list(f, cmd.X)
		sh.either(f, []*syntax.Stmt{cmd.Y})
	default:
		left := f
		left.piped = true
		left.output = &stream{}
		sh.fork().list(left, cmd.X)
		f.input = left.output
		sh.fork().list(f, cmd.Y)
	}
}

func (sh *shell) forClause(clause *syntax.ForClause, f flow) {
	sh.sideEffects(clause.Loop)
	loop, ok := clause.Loop.(*syntax.WordIter)
	if !ok || loop.Name == nil {
		sh.either(f, clause.Do)
		return
	}
	items := sh.expand(loop.Items...)
	if loop.Items == nil {
		items = split(sh.items("@"))
	}
	for _, item := range items {
		if item.known() {
			sh.vars[loop.Name.Value] = item.text
			sh.list(f, clause.Do...)
		} else {
			delete(sh.vars, loop.Name.Value)
			sh.either(f, clause.Do)
		}
	}
}

// sideEffects follows the commands and the assignments that are embedded in words and arithmetic. It returns the
// statements of a compound command, which are the caller's to follow.
func (sh *shell) sideEffects(root syntax.Node) (body []*syntax.Stmt) {
	captured := flow{input: &stream{}, output: &stream{}, hidden: true}
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			body = append(body, node)
			return false
		case *syntax.CmdSubst:
			sh.fork().list(captured, node.Stmts...)
			return false
		case *syntax.ProcSubst:
			sh.fork().list(captured, node.Stmts...)
			return false
		case *syntax.BinaryArithm, *syntax.UnaryArithm: // It may assign to any variable that holds a number.
			maps.DeleteFunc(sh.vars, func(_, value string) bool { return strings.Trim(value, "-0123456789") == "" })
		}
		return sh.spend(nodeCost/8 + len(sh.vars))
	})
	return body
}
