package shell

import (
	"strings"
	"unicode"
)

// psReader walks a PowerShell script while it reads it, since Go has no parser for that language. It knows commands,
// pipes, strings, plain variables, redirections and brackets. Any other expression is an unknown word.
type psReader struct {
	*shell
	rest string
}

// take consumes and returns the first of the prefixes that comes next.
func (p *psReader) take(prefixes ...string) string {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(p.rest, prefix); ok {
			p.rest = rest
			return prefix
		}
	}
	return ""
}

// takeUntil consumes the text up to the first of the characters in stop.
func (p *psReader) takeUntil(stop string) string {
	end := strings.IndexAny(p.rest, stop)
	if end < 0 {
		end = len(p.rest)
	}
	return p.take(p.rest[:end])
}

func (p *psReader) skipBlanks() {
	for {
		switch p.take(" ", "\t", "\r", ",", "`\n", "`\r\n", "<#", "#") {
		case "":
			return
		case "<#":
			_, p.rest, _ = strings.Cut(p.rest, "#>")
		case "#":
			p.takeUntil("\n")
		}
	}
}

// statements reads up to a closing bracket or the end.
func (p *psReader) statements(f flow) {
	defer p.descend()()
	input := f.input
	for p.spend(nodeCost) && p.rest != "" && p.take(")", "}") == "" {
		c := command{flow: f}
		c.input = input
		variable := p.assignment()
		p.readCommand(&c)
		if p.take("||", "&&", "|", ";", "\n") == "|" && c.output == f.output {
			c.output = &stream{}
			c.piped = true
		}
		if c.implied && len(c.words) > 2 && c.words[2].hasPrefix("-") {
			c.words = []word{c.words[0], literal(c.words[1].text + UnknownPiece)} // An operator changes the value.
		}
		if variable != "" {
			c.hidden = true
			delete(p.vars, variable)
			if len(c.words) == 2 && c.implied && !c.piped {
				p.vars[variable] = c.words[1].text
				continue
			}
		}
		if len(c.words) > 0 {
			p.runCmdlet(c)
			input = f.input
		}
		if c.piped {
			input = c.output
		}
	}
}

// assignment consumes the start of an assignment, and returns the variable's name.
func (p *psReader) assignment() string {
	p.skipBlanks()
	start := p.rest
	if p.take("[") != "" { // It may be the variable's type.
		p.takeUntil("$:;( \n")
		p.skipBlanks()
	}
	if p.take("$") != "" {
		name := p.takeName()
		p.skipBlanks()
		if p.take("=") != "" {
			return name
		}
		if p.take("+=") != "" {
			delete(p.vars, name)
			return "+" + name // No variable has this name, so the sum stays unknown.
		}
	}
	p.rest = start
	return ""
}

func (p *psReader) takeName() string {
	after := strings.TrimLeftFunc(p.rest, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == ':'
	})
	return strings.ToUpper(p.take(p.rest[:len(p.rest)-len(after)]))
}

func (p *psReader) readCommand(c *command) {
	// A statement that starts with a value prints it.
	p.skipBlanks()
	if strings.IndexAny(p.rest, `'"@$(`) == 0 {
		c.words = []word{literal("echo")}
		c.implied = true
	}
	for p.spend(nodeCost) {
		p.skipBlanks()
		if p.rest == "" || strings.IndexAny(p.rest, "\n;|)}") == 0 || strings.HasPrefix(p.rest, "&&") {
			return
		}
		switch operator := p.take(">>", "*>>", "2>>", "2>&1", "*>&1", ">", "*>", "2>", "&", "{"); operator {
		case "":
			c.words = append(c.words, p.readWord())
		case "{":
			block := psReader{shell: p.fork(), rest: p.rest}
			block.statements(c.flow)
			p.join(block.shell)
			p.rest = strings.TrimLeft(block.rest, " ")
			if strings.IndexFunc(p.rest[:min(1, len(p.rest))], unicode.IsLetter) == 0 {
				return // Another clause or statement follows on the same line.
			}
		case "&", "2>&1", "*>&1":
		default:
			p.skipBlanks()
			c.flow = p.open(withSlashes(p.readWord()), strings.HasSuffix(operator, ">>"), operator[0] != '2', c.flow)
		}
	}
}

func (p *psReader) readWord() word {
	var marked strings.Builder
	if p.take("~/", `~\`) != "" {
		marked.WriteString(p.get("HOME") + "/")
	}
	for p.spend(nodeCost/8) && p.rest != "" && strings.IndexAny(p.rest[:1], " \t\r\n,;|&){}") != 0 {
		switch token := p.take("@'", `@"`, "'", `"`, "@(", "@{", "(", "*", "?"); token {
		case "@'", "'":
			text, rest, _ := strings.Cut(p.rest, closer(token))
			p.rest = rest
			marked.WriteString(text)
		case `@"`, `"`:
			for p.spend(nodeCost/8) && p.rest != "" && p.take(closer(token)) == "" {
				marked.WriteString(p.readPiece("\n\""))
			}
		case "@(", "@{", "(":
			p.changes = p.changes || marked.Len() > 0 // It calls a method.
			marked.WriteString(p.readGroup())
		case "*", "?":
			marked.WriteString(looseMark + token)
		default:
			marked.WriteString(p.readPiece(" \t\r\n,;|&(){}'\"@*?"))
		}
	}
	return wordOf(marked.String())
}

// closer returns what ends a string. A here-string ends only at the start of a line.
func closer(opener string) string {
	if opener[0] == '@' {
		return "\n" + opener[1:] + "@"
	}
	return opener
}

// readPiece reads an escape, a variable, a subexpression, or text up to one of the characters in stop.
func (p *psReader) readPiece(stop string) string {
	switch p.take("$(", "${", "$null", "$", "`") {
	case "$(":
		return p.readGroup()
	case "${":
		name := strings.ToUpper(p.takeUntil("}"))
		p.take("}")
		return p.get(name)
	case "$null":
		return "/dev/null"
	case "$":
		name := p.takeName()
		if strings.Contains(stop, " ") && p.take(".") != "" { // Outside quotes, a dot leads to a member.
			name += "." + p.takeName()
		}
		return p.get(name)
	}
	return p.take(p.rest[:min(1, len(p.rest))]) + p.takeUntil(stop+"$`")
}

// readGroup follows the commands in brackets. Their value is unknown, but holds the strings that they spell out.
func (p *psReader) readGroup() string {
	inner := flow{input: &stream{}, output: &stream{}, hidden: true}
	p.statements(inner)
	return UnknownPiece + inner.output.drain()
}
