package shell

import (
	"maps"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// shell is what is known of one shell process at one point of the command.
type shell struct {
	*line
	dir       string
	oldDir    string
	pushed    []string
	moves     int               // It counts changes of folder, also from one unknown folder to another.
	vars      map[string]string // A variable that is missing has an unknown value.
	params    []word            // These are $1, $2 and so on.
	functions map[string]*syntax.Stmt
	customIFS bool
	exited    bool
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
	switch {
	case other.exited:
		return
	case sh.exited:
		*sh = *other
		return
	}
	sh.customIFS = sh.customIFS || other.customIFS
	if sh.dir != other.dir {
		sh.loseDir()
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
	sh.customIFS = sh.customIFS || name == "IFS"
	if value.known && len(value.text) <= maxCommandBytes {
		sh.vars[name] = value.text
	} else {
		delete(sh.vars, name)
	}
}

func (sh *shell) get(name string) (value string, known bool) {
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= len(sh.params) {
		return sh.params[n-1].text, sh.params[n-1].known
	}
	switch name {
	case "PWD":
		return sh.dir, sh.dir != ""
	case "OLDPWD":
		return sh.oldDir, sh.oldDir != ""
	}
	value, known = sh.vars[name]
	return value, known
}

// setParams stops at a word that may stand for several, since it shifts those after it.
func (sh *shell) setParams(args []word) {
	if i := slices.IndexFunc(args, func(w word) bool { return w.loose }); i >= 0 {
		args = args[:i]
	}
	sh.params = args
}

func (sh *shell) assign(assign *syntax.Assign) {
	if assign.Name == nil || assign.Naked {
		return
	}
	value := word{known: assign.Index == nil && assign.Array == nil}
	if value.known && assign.Value != nil {
		value = sh.expandUnsplit(assign.Value)
	}
	if assign.Append {
		old, known := sh.get(assign.Name.Value)
		sh.spend(len(old))
		value = word{text: old + value.text, known: known && value.known}
	}
	sh.set(assign.Name.Value, value)
}

// declare handles export, local and their kin. An option such as -i or -n changes what the value means.
func (sh *shell) declare(clause *syntax.DeclClause) {
	plain := true
	for _, assign := range clause.Args {
		switch {
		case assign.Name == nil:
			plain = false
		case plain && (!assign.Naked || clause.Variant.Value == "export"):
			sh.assign(assign)
		default:
			sh.set(assign.Name.Value, word{})
		}
	}
}

func (sh *shell) moveTo(dir string) {
	sh.oldDir = sh.dir
	sh.dir = dir
	sh.moves++
}

func (sh *shell) cd(operands []word) {
	switch {
	case len(operands) == 0:
		sh.moveTo(resolve("", sh.vars["HOME"]))
	case len(operands) > 1:
		sh.moveTo("")
	case operands[0].isDash():
		sh.moveTo(sh.oldDir)
	default:
		sh.moveTo(operands[0].pathFrom(sh.dir))
	}
}

func (sh *shell) pushd(args []word) {
	if len(args) != 1 || args[0].hasPrefix("-") || args[0].hasPrefix("+") {
		sh.loseDir()
		return
	}
	sh.spend(len(sh.pushed))
	sh.pushed = append(slices.Clip(sh.pushed), sh.dir)
	sh.moveTo(args[0].pathFrom(sh.dir))
}

func (sh *shell) popd(args []word) {
	last := len(sh.pushed) - 1
	if len(args) > 0 || last < 0 {
		sh.loseDir()
		return
	}
	sh.moveTo(sh.pushed[last])
	sh.pushed = sh.pushed[:last]
}

func (sh *shell) loseDir() {
	sh.dir = ""
	sh.oldDir = ""
	sh.pushed = nil
}

func (sh *shell) sameAs(other *shell) bool {
	return sh.moves == other.moves && sh.dir == other.dir && maps.Equal(sh.vars, other.vars)
}
