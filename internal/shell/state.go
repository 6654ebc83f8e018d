package shell

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shell is what is known of one shell process at one point of the command.
type shell struct {
	*line
	dialect Dialect
	dir     string
	pushed  []string // It is the stack of pushd.
	// vars holds each value as a marked text, with an argument for each item of an array. @ is the array of $1, $2
	// and so on. A variable that is missing has an unknown value.
	vars      map[string]string
	exported  []string
	functions map[string]*syntax.Stmt
}

func (l *line) newShell(dialect Dialect, dir string) *shell {
	vars := map[string]string{"HOME": cmp.Or(l.home, UnknownPiece)}
	return &shell{line: l, dialect: dialect, dir: dir, vars: vars, functions: map[string]*syntax.Stmt{}}
}

// child returns a shell that a command starts. It inherits only the environment.
func (sh *shell) child(dialect Dialect, c command) *shell {
	child := sh.newShell(dialect, sh.dir)
	sh.spend(nodeCost * len(sh.exported))
	for _, name := range sh.exported {
		child.vars[name] = sh.get(name)
	}
	child.exported = slices.Clone(sh.exported)
	for _, variable := range c.variables {
		name, value, _ := strings.Cut(variable.text, "=")
		child.vars[name] = value
		child.exported = append(child.exported, name)
	}
	return child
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
	sh.keepSharedVars(other)
}

func (sh *shell) keepSharedVars(other *shell) {
	const more = breakMark + looseMark + UnknownPiece
	for name, value := range sh.vars {
		start := strings.TrimSuffix(value, more)
		switch otherValue, ok := other.vars[name]; {
		case ok && value == otherValue:
		case otherValue != "" && strings.HasPrefix(otherValue+breakMark, start+breakMark): // An array may have grown.
			sh.vars[name] = start + more
		default:
			delete(sh.vars, name)
		}
	}
}

// items returns an array as a marked text.
func (sh *shell) items(name string) string {
	if value, ok := sh.vars[name]; ok && sh.spend(len(value)) {
		return value
	}
	return looseMark + UnknownPiece
}

// get returns the value of a variable. That of an array is its first item.
func (sh *shell) get(name string) string {
	if name == "PWD" {
		return cmp.Or(sh.dir, UnknownPiece)
	}
	position, err := strconv.Atoi(name)
	if err != nil {
		first, _, _ := strings.Cut(sh.items(name), breakMark)
		return unmark(first)
	}
	return sh.item("@", position)
}

// item returns one item of an array, counted from 1. A word that may stand for several shifts those after it.
func (sh *shell) item(name string, position int) string {
	items := split(sh.items(name))
	if position < 1 || position > len(items) || slices.ContainsFunc(items[:position], isLoose) {
		return UnknownPiece
	}
	return items[position-1].text
}

func (sh *shell) assign(assign *syntax.Assign) {
	name := assign.Name.Value
	switch {
	case assign.Array != nil:
		var items []word
		if assign.Append {
			items = split(sh.items(name))
		}
		for _, item := range assign.Array.Elems {
			if item.Value != nil {
				items = append(items, sh.expand(item.Value)...)
			}
		}
		sh.vars[name] = mark(items)
	case assign.Index != nil:
		delete(sh.vars, name)
	case assign.Append:
		sh.vars[name] = sh.get(name) + sh.expandValue(assign.Value)
	default:
		sh.vars[name] = sh.expandValue(assign.Value)
	}
}

// declare handles export, local and their kin.
func (sh *shell) declare(clause *syntax.DeclClause, f flow) {
	words := []word{literal(clause.Variant.Value)}
	options := ""
	for _, assign := range clause.Args {
		if assign.Name == nil {
			options += sh.expandValue(assign.Value)
			continue
		}
		name := assign.Name.Value
		if !assign.Naked {
			sh.assign(assign)
		}
		if strings.Trim(options, "-agrx") != "" { // Any other, such as -i or -n, changes what the value means.
			delete(sh.vars, name)
		}
		if clause.Variant.Value == "export" || strings.Contains(options, "x") {
			sh.exported = append(sh.exported, name)
		}
		words = append(words, literal(name+"="+sh.get(name)))
	}
	sh.run(command{flow: f, words: words})
}

// paramsAfter returns what shift or set leaves of the parameters.
func (sh *shell) paramsAfter(c command) string {
	params := split(sh.items("@"))
	args := c.options(optionSpec{valued: "o", inOrder: true})
	count, err := strconv.Atoi(cmp.Or(args.operand(0), "1"))
	switch {
	case len(c.words) > 1 && c.words[1].text == "--":
		return mark(c.words[2:])
	case c.program() == "set" && len(args.operands) == 0:
		return sh.items("@")
	case c.program() == "shift" && err == nil && count >= 0 && count <= len(params) &&
		!slices.ContainsFunc(params[:count], isLoose):
		return mark(params[count:])
	}
	return looseMark + UnknownPiece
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
		dir = resolve("", sh.get("HOME"))
	case len(operands) != 1:
	case operands[0].text == "-":
		dir = resolve("", sh.get("OLDPWD"))
	default:
		dir = operands[0].pathFrom(sh.dir)
	}
	if c.program() == "pushd" {
		sh.pushed = append([]string{sh.dir}, sh.pushed...)
	}
	sh.vars["OLDPWD"] = sh.get("PWD")
	sh.dir = dir
}
