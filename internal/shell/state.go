package shell

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// shell is what is known of one shell process at one point of the command.
type shell struct {
	*line
	dialect   Dialect
	dir       string
	pushed    []string          // It is the stack of pushd.
	vars      map[string]string // A variable that is missing has an unknown value.
	params    []word            // These are $1, $2 and so on.
	functions map[string]*syntax.Stmt
}

func (l *line) newShell(dir string) *shell {
	sh := &shell{line: l, dir: dir, vars: map[string]string{}, functions: map[string]*syntax.Stmt{}}
	sh.set("HOME", word{text: l.home, known: l.home != ""})
	return sh
}

// fork returns a copy, for a subshell or for a branch that may not be taken.
func (sh *shell) fork() *shell {
	sh.spend(nodeCost * (len(sh.vars) + len(sh.functions)) / 8)
	child := *sh
	child.vars = maps.Clone(sh.vars)
	child.functions = maps.Clone(sh.functions)
	return &child
}

// join keeps what holds whether the command went the way of sh or of other.
func (sh *shell) join(other *shell) {
	if sh.dir != other.dir {
		sh.dir = ""
		sh.pushed = nil
	}
	if !slices.Equal(sh.params, other.params) {
		sh.params = nil
	}
	sh.keepSharedVars(other)
}

func (sh *shell) keepSharedVars(other *shell) {
	maps.DeleteFunc(sh.vars, func(name, value string) bool {
		otherValue, ok := other.vars[name]
		return !ok || value != otherValue
	})
}

func (sh *shell) set(name string, value word) {
	if value.known {
		sh.vars[name] = value.text
	} else {
		delete(sh.vars, name)
	}
}

func (sh *shell) get(name string) (value string, known bool) {
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= len(sh.params) {
		// A word that may stand for several shifts those after it.
		isShifted := slices.ContainsFunc(sh.params[:n], func(w word) bool { return w.loose })
		return sh.params[n-1].text, sh.params[n-1].known && !isShifted
	}
	if name == "PWD" {
		return sh.dir, sh.dir != ""
	}
	value, known = sh.vars[name]
	return value, known
}

func (sh *shell) assign(assign *syntax.Assign) {
	value := word{known: assign.Index == nil && assign.Array == nil && !assign.Append}
	if value.known && assign.Value != nil {
		value = sh.expandUnsplit(assign.Value)
	}
	sh.set(assign.Name.Value, value)
}

// declare handles export, local and their kin. An option such as -i or -n changes what the value means.
func (sh *shell) declare(clause *syntax.DeclClause, f flow) {
	words := []word{literal(clause.Variant.Value)}
	plain := true
	for _, assign := range clause.Args {
		if assign.Name == nil {
			plain = false
			continue
		}
		name := assign.Name.Value
		if !assign.Naked {
			sh.assign(assign)
		}
		if !plain {
			delete(sh.vars, name)
		}
		words = append(words, literal(name+"="+cmp.Or(sh.vars[name], UnknownPiece)))
	}
	sh.run(command{flow: f, words: words})
}

// changeDir follows cd, pushd and popd.
func (sh *shell) changeDir(c command) {
	operands := c.options(optionSpec{}).operands
	dir := ""
	switch {
	case c.program() == "popd" && len(sh.pushed) > 0:
		dir = sh.pushed[0]
		sh.pushed = sh.pushed[1:]
	case len(operands) == 0 && c.program() == "cd":
		dir = resolve("", sh.vars["HOME"])
	case len(operands) != 1:
	case operands[0].isDash():
		dir = sh.vars["OLDPWD"]
	default:
		dir = operands[0].pathFrom(sh.dir)
	}
	if c.program() == "pushd" {
		sh.pushed = append([]string{sh.dir}, sh.pushed...)
	}
	sh.set("OLDPWD", word{text: sh.dir, known: sh.dir != ""})
	sh.dir = dir
}
