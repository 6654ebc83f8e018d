package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// list takes every command to succeed, except those that only ask a question or guard an exit.
func (sh *shell) list(stmts []*syntax.Stmt, f flow) {
	for _, stmt := range stmts {
		chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok || chain.Op != syntax.AndStmt {
			sh.statement(stmt, f)
			continue
		}
		skipped := sh.fork()
		sh.statement(stmt, f)
		if sh.exited || sh.asks(chain.X) {
			sh.join(skipped)
		}
	}
}

// asks reports whether a chain of && holds a test, so that what follows it may well be skipped.
func (sh *shell) asks(stmt *syntax.Stmt) bool {
	if !sh.spend(1) {
		return false
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return sh.asks(cmd.Y) || sh.asks(cmd.X)
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.CallExpr:
		return stmt.Negated || len(cmd.Args) > 0 && among(cmd.Args[0].Lit(), "[ test grep false")
	}
	return stmt.Negated
}

func (sh *shell) statement(stmt *syntax.Stmt, f flow) {
	defer sh.descend()()
	if sh.exited || !sh.spend(nodeCost) {
		return
	}
	runner := sh
	if stmt.Background || stmt.Disown {
		runner = sh.fork()
		f = f.maybe()
	}
	runner.command(stmt.Cmd, runner.redirect(stmt.Redirs, f))
}

func (sh *shell) command(cmd syntax.Command, f flow) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		sh.sideEffects(cmd)
		sh.call(cmd, f)
	case *syntax.DeclClause:
		sh.sideEffects(cmd)
		sh.declare(cmd)
	case *syntax.BinaryCmd:
		sh.binary(cmd, f)
	case *syntax.Block:
		sh.list(cmd.Stmts, f)
	case *syntax.Subshell:
		sh.fork().list(cmd.Stmts, f)
	case *syntax.IfClause:
		sh.ifClause(cmd, f)
	case *syntax.CaseClause:
		sh.sideEffects(cmd.Word)
		before := sh.fork()
		for _, item := range cmd.Items {
			branch := before.fork()
			branch.list(item.Stmts, f.maybe())
			sh.join(branch)
		}
	case *syntax.ForClause:
		sh.forClause(cmd, f)
	case *syntax.WhileClause:
		sh.list(cmd.Cond, f)
		sh.unknownRounds(cmd.Do, f)
	case *syntax.RepeatClause:
		sh.unknownRounds(cmd.Do, f)
	case *syntax.TryClause:
		sh.list(slices.Concat(cmd.Try.Stmts, cmd.Always.Stmts), f)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			sh.statement(cmd.Stmt, f)
		}
	case *syntax.FuncDecl:
		sh.define(cmd, f)
	case *syntax.ArithmCmd, *syntax.LetClause, *syntax.TestClause:
		sh.sideEffects(cmd)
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
		sh.statement(decl.Body, f)
	}
}

func (sh *shell) binary(cmd *syntax.BinaryCmd, f flow) {
	switch cmd.Op {
	case syntax.AndStmt:
		sh.statement(cmd.X, f)
		f.uncertain = f.uncertain || sh.asks(cmd.X)
		sh.statement(cmd.Y, f)
	case syntax.OrStmt:
		failed := sh.fork()
		sh.statement(cmd.X, f)
		failed.join(sh.fork())
		start := failed.fork()
		failed.statement(cmd.Y, f.maybe())
		// In "cd x || true" nothing makes up for a failure, so the cd is expected to work.
		if sh.asks(cmd.X) || failed.moves != start.moves || !maps.Equal(failed.vars, start.vars) {
			sh.join(failed)
		}
	default:
		left := f
		left.piped = true
		left.output = &stream{}
		sh.fork().statement(cmd.X, left)
		f.input = left.output
		sh.fork().statement(cmd.Y, f)
	}
}

func (sh *shell) ifClause(clause *syntax.IfClause, f flow) {
	var branches []*shell
	for ; clause != nil && len(clause.Cond) > 0; clause = clause.Else {
		branch := sh.fork()
		branch.list(clause.Cond, f)
		sh.join(branch.fork())
		f = f.maybe()
		branch.list(clause.Then, f)
		branches = append(branches, branch)
	}
	if clause != nil {
		sh.list(clause.Then, f)
	}
	for _, branch := range branches {
		sh.join(branch)
	}
}

func (sh *shell) forClause(clause *syntax.ForClause, f flow) {
	sh.sideEffects(clause.Loop)
	loop, ok := clause.Loop.(*syntax.WordIter)
	if !ok || loop.Name == nil {
		sh.unknownRounds(clause.Do, f)
		return
	}
	items := []word{{}}
	if loop.Items != nil && !clause.Select {
		items = sh.expand(loop.Items...)
	}
	for _, item := range items {
		sh.set(loop.Name.Value, item)
		if item.known {
			sh.list(clause.Do, f)
		} else {
			sh.unknownRounds(clause.Do, f)
		}
	}
}

// unknownRounds follows the first round of a loop that may run any number of times.
func (sh *shell) unknownRounds(body []*syntax.Stmt, f flow) {
	round := sh.fork()
	round.list(body, f.maybe())
	sh.join(round)
}

// sideEffects follows the commands and the assignments that are embedded in words and arithmetic.
func (sh *shell) sideEffects(root syntax.Node) {
	captured := flow{input: &stream{}, output: &stream{}, hidden: true}
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			sh.fork().list(node.Stmts, captured)
			return false
		case *syntax.ProcSubst:
			sh.fork().list(node.Stmts, captured)
			return false
		case *syntax.BinaryArithm, *syntax.UnaryArithm: // It may assign to any variable that holds a number.
			maps.DeleteFunc(sh.vars, func(_, value string) bool { return strings.Trim(value, "-0123456789") == "" })
		}
		return sh.spend(nodeCost/8 + len(sh.vars))
	})
}
