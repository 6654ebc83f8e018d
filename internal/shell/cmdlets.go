package shell

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// cmdlet is a PowerShell command, and the POSIX command that has the same effect on files.
type cmdlet struct {
	name, aliases string
	like          string
}

var cmdlets = [...]cmdlet{
	{name: "Set-Content", like: "tee"},
	{name: "Add-Content", aliases: "ac", like: "tee"},
	{name: "Out-File", like: "tee"},
	{name: "Tee-Object", aliases: "tee", like: "tee"},
	{name: "New-Item", aliases: "ni", like: "tee"},
	{name: "Copy-Item", aliases: "cp copy cpi", like: "cp"},
	{name: "Move-Item", aliases: "mv move mi", like: "mv"},
	{name: "Rename-Item", aliases: "ren rni", like: "mv"},
	{name: "Remove-Item", aliases: "rm del erase rd ri rmdir", like: "rm"},
	{name: "Set-Location", aliases: "cd chdir sl", like: "cd"},
	{name: "Push-Location", aliases: "pushd", like: "pushd"},
	{name: "Pop-Location", aliases: "popd", like: "popd"},
	{name: "Get-Content", aliases: "cat gc type", like: "cat"},
	{name: "Out-String", like: "cat"},
	{name: "Write-Output", aliases: "echo write", like: "echo"},
	{name: "Get-ChildItem", aliases: "ls dir gci", like: "ls"},
	{name: "Select-String", aliases: "sls", like: "true"},
	{name: "Invoke-Expression", aliases: "iex", like: "eval"},
	{name: "Invoke-WebRequest", aliases: "iwr", like: "curl"},
	{name: "Invoke-RestMethod", aliases: "irm", like: "curl"},
}

// These verbs of cmdlets, and these keywords, change nothing.
const inertPowerShell = "get test select where foreach measure format sort group convertto convertfrom resolve join " +
	"split write % ? if elseif else try catch finally while"

// runCmdlet yields a command as it is typed, under its cmdlet's name, and as the POSIX command that it is like.
func (sh *shell) runCmdlet(c command) {
	typed := strings.ToLower(c.words[0].text)
	at := slices.IndexFunc(cmdlets[:], func(k cmdlet) bool {
		return strings.EqualFold(k.name, typed) || phrase.Among(typed, k.aliases)
	})
	verb, _, _ := strings.Cut(typed, "-")
	if c.implied || at < 0 && !phrase.Among(verb, inertPowerShell) {
		c.words[0] = withSlashes(c.words[0])
		sh.run(c)
		return
	}
	c.dir = sh.dir
	c.wraps = true
	sh.commands = append(sh.commands, c)
	if at >= 0 {
		c.words = slices.Concat([]word{literal(cmdlets[at].name)}, c.words[1:])
		sh.commands = append(sh.commands, c)
		c.wraps = false
		c.implied = true
		sh.run(cmdlets[at].translate(c))
	}
}

func (k cmdlet) translate(c command) command {
	if k.like == "echo" || k.like == "eval" {
		c.words[0] = literal(k.like)
		return c
	}
	named, operands := parameters(c.words[1:])
	operands = slices.Concat(named["path"], named["literalpath"], named["filepath"], operands)
	if named["name"] != nil && len(operands) > 0 {
		operands[0] = joinPath(operands[0], named["name"][0])
	}
	operands = slices.Concat(operands, named["destination"], named["newname"])
	if len(operands) == 0 {
		operands = named["name"]
	}
	c.words = []word{literal(k.like)}
	switch {
	case strings.HasPrefix(strings.ToLower(joinWords(slices.Concat(named["itemtype"], named["type"]))), "d"):
		c.words[0] = literal("mkdir")
	case k.like == "tee" && len(operands) > 0:
		c.input = &stream{text: []byte(c.input.drain() + joinWords(slices.Concat(operands[1:], named["value"])))}
		c.output = &stream{}
		operands = operands[:1]
		if k.name == "Add-Content" || named["append"] != nil {
			c.words = append(c.words, literal("-a"))
		}
	case k.name == "Rename-Item" && len(operands) == 2:
		operands[1] = joinPath(literal(path.Dir(withSlashes(operands[0]).text)), operands[1])
	case k.like == "cat" && slices.Concat(named["totalcount"], named["tail"], named["head"], named["first"]) != nil:
		c.words[0] = literal("head")
	}
	for _, operand := range operands {
		c.words = append(c.words, withSlashes(operand))
	}
	return c
}

// parameters sorts a cmdlet's arguments. A parameter's name may be cut short, and any that is not listed is a switch.
func parameters(args []word) (named map[string][]word, operands []word) {
	valued := strings.Fields("path literalpath filepath value destination newname name itemtype type encoding " +
		"totalcount tail head first erroraction filter include exclude width")
	named = map[string][]word{}
	for i := 0; i < len(args); i++ {
		name, isName := strings.CutPrefix(strings.ToLower(args[i].text), "-")
		at := slices.IndexFunc(valued, func(full string) bool { return len(name) > 2 && strings.HasPrefix(full, name) })
		switch {
		case !isName || strings.Contains(name, " "):
			operands = append(operands, args[i])
		case at >= 0 && i+1 < len(args):
			i++
			named[valued[at]] = args[i : i+1]
		default:
			named[name] = []word{}
		}
	}
	return named, operands
}

// withSlashes respells a path, since PowerShell takes a backslash for a separator on every system.
func withSlashes(w word) word {
	w.text = strings.ReplaceAll(w.text, `\`, "/")
	return w
}

func joinPath(dir, name word) word {
	return word{text: dir.text + "/" + name.text, loose: dir.loose || name.loose}
}
