package shell

import (
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// optionSpec describes a program's options as far as is needed to tell them from its operands.
type optionSpec struct {
	valued   string // These short options take a value, attached or as the next argument.
	attached string // The value of these short options is optional, and so attached.
	long     string // These long options take a value. Spaces separate them.
	last     string // The options end after one of these.
	inOrder  bool   // The options end at the first operand.
}

type option struct {
	name  string // It includes the dashes.
	value word
}

type arguments struct {
	options  []option
	operands []word
}

func parseOptions(args []word, spec optionSpec) arguments {
	var parsed arguments
	next := func() (arg word) {
		if len(args) > 0 {
			arg = args[0]
			args = args[1:]
		}
		return arg
	}
	for len(args) > 0 {
		if count := len(parsed.options); count > 0 && phrase.Among(parsed.options[count-1].name, spec.last) {
			parsed.operands = append(parsed.operands, args...)
			return parsed
		}
		arg := next()
		switch {
		case arg.text == "--":
			parsed.operands = append(parsed.operands, args...)
			return parsed
		case arg.hasPrefix("--"):
			name, _, attached := strings.Cut(arg.text, "=")
			opt := option{name: name}
			if attached {
				opt.value = arg.from(len(name) + 1)
			} else if phrase.Among(name[2:], spec.long) {
				opt.value = next()
			}
			parsed.options = append(parsed.options, opt)
		case arg.hasPrefix("-") && arg.text != "-":
			parsed.addShort(arg, spec, next)
		case spec.inOrder:
			parsed.operands = append([]word{arg}, args...)
			return parsed
		default:
			parsed.operands = append(parsed.operands, arg)
		}
	}
	return parsed
}

func (a *arguments) addShort(cluster word, spec optionSpec, next func() word) {
	for i := 1; i < len(cluster.text); i++ {
		letter := cluster.text[i : i+1]
		valued := strings.Contains(spec.valued, letter)
		if !valued && !strings.Contains(spec.attached, letter) {
			a.options = append(a.options, option{name: "-" + letter})
			continue
		}
		value := cluster.from(i + 1)
		if valued && value.text == "" {
			value = next()
		}
		a.options = append(a.options, option{name: "-" + letter, value: value})
		return
	}
}

// value returns the value of the last option that is among names.
func (a arguments) value(names string) (value word, found bool) {
	for _, opt := range slices.Backward(a.options) {
		if phrase.Among(opt.name, names) {
			return opt.value, true
		}
	}
	return word{}, false
}

func (a arguments) has(names string) bool {
	_, found := a.value(names)
	return found
}

// filesAfterScript returns the operands of a program such as sed or grep, whose first one is a script or a pattern
// unless one of scriptOptions supplies that.
func (a arguments) filesAfterScript(scriptOptions string) []word {
	if a.has(scriptOptions) {
		return a.operands
	}
	if len(a.operands) == 0 || a.operands[0].loose && a.operands[0].hasPrefix(UnknownPiece) {
		return nil // The script may be any of the operands.
	}
	return a.operands[1:]
}

// operand returns the text of an operand, or "" if there are not that many. The first is often a subcommand.
func (a arguments) operand(i int) string {
	if i >= len(a.operands) {
		return ""
	}
	return a.operands[i].text
}
