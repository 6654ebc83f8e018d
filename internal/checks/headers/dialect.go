package headers

import (
	"strconv"
	"strings"
)

// Shells and other tools have kinds of glob that the host lacks.

func extendedGlob(glob string) misspelling {
	for from := 0; ; {
		open := strings.IndexByte(glob[from:], '(') + from
		inside, after, closed := strings.Cut(glob[open+1:], ")")
		if open < from || !closed {
			return misspelling{}
		}
		from = len(glob) - len(after)
		before := strings.TrimRight(glob[:open], "@?+*!")
		sign := glob[max(len(before), open-1):open]
		if !strings.Contains(inside, "|") && (sign == "" || sign == "*") {
			continue
		}
		found := misspelling{cause: "is an extended glob, which is taken literally", remedy: `List the choices in braces, as in "*.{ts,tsx}".`}
		choices := strings.ReplaceAll(inside, "|", ",")
		switch before = glob[:open-len(sign)]; {
		case strings.Contains(inside, "(") || open == 0:
		case sign == "" || sign == "@":
			found.better = before + "{" + choices + "}" + after
		case sign == "?":
			found.better = before + "{," + choices + "}" + after
		case sign == "!":
			found.remedy = "Name the files that the rule is for."
		}
		return found
	}
}

func badBraces(glob string) misspelling {
	if !strings.ContainsAny(glob, "{}") || strings.Contains(glob, `\{`) {
		return misspelling{}
	}
	if strings.Count(glob, "{") != strings.Count(glob, "}") {
		return misspelling{cause: "has a brace without its partner", remedy: "Pair the braces."}
	}
	for _, group := range strings.Split(glob, "{")[1:] {
		inside, _, _ := strings.Cut(group, "}")
		if strings.Contains(inside, "|") {
			return misspelling{cause: "separates its choices with |", better: strings.Replace(glob, inside, strings.ReplaceAll(inside, "|", ","), 1)}
		}
		low, high, isRange := strings.Cut(inside, "..")
		if !isRange || low == "" || high == "" || strings.ContainsAny(inside, ",/") {
			continue
		}
		found := misspelling{cause: "has a range in braces, which is not expanded", remedy: "List the choices, as in {1,2,3}."}
		if choices := countUp(low, high); choices != nil {
			found.better = strings.Replace(glob, "{"+inside+"}", "{"+strings.Join(choices, ",")+"}", 1)
		}
		return found
	}
	return misspelling{}
}

// countUp lists a short range of plain numbers.
func countUp(low, high string) []string {
	const longest = 20
	from, _ := strconv.Atoi(low)
	to, _ := strconv.Atoi(high)
	if strconv.Itoa(from) != low || strconv.Itoa(to) != high || from < 0 || to < from || to-from >= longest {
		return nil
	}
	var numbers []string
	for n := range to - from + 1 {
		numbers = append(numbers, strconv.Itoa(from+n))
	}
	return numbers
}

func badClass(glob string) misspelling {
	glob = strings.ReplaceAll(glob, `\[`, "")
	switch {
	case !strings.Contains(glob, "]"):
	case strings.Contains(glob, "[!") || strings.Contains(glob, "[^"):
		return misspelling{cause: "negates a character class, but ! and ^ are plain characters there", remedy: "List the characters that should match."}
	case strings.Contains(glob, "[[:"):
		return misspelling{cause: "has a named character class, which is not understood", remedy: "Write a range such as [a-z]."}
	}
	return misspelling{}
}
