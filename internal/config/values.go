package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"rulekeeper/internal/display"
)

const (
	maxNumber = 1_000_000_000
	// maxAlternatives bounds a glob's brace expansion, which takes exponential time to match.
	maxAlternatives = 1000
)

// scalar reads a single value. The error of store completes a sentence about the text.
func scalar(store func(text string) error) reader {
	return func(node *yaml.Node) error {
		text := strings.TrimSpace(node.Value)
		switch {
		case node.Kind != yaml.ScalarNode:
			return errors.New("takes a single value. Quote it if it starts with [ or {, or holds a colon")
		case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
			return errors.New("starts with !, which YAML reads as a tag. Put the value in quotes")
		case isEmpty(node) || text == "":
			return errors.New("has no value. Give one, in quotes if it starts with #")
		case strings.IndexAny(text, "“”‘’„«") == 0:
			return errors.New(`is in curly quotes. Use straight ones: "`)
		}
		if err := store(text); err != nil {
			return fmt.Errorf("cannot be %s: %w", quote(text), err)
		}
		return nil
	}
}

func texts(into *[]string) reader {
	add := scalar(func(text string) error {
		*into = append(*into, text)
		return nil
	})
	return func(node *yaml.Node) error {
		if node.Kind == yaml.ScalarNode && node.Style == 0 && strings.Contains(node.Value, ",") {
			return errors.New("could be one value or several. Write a list in brackets: [a, b]")
		}
		if len(items(node)) == 0 {
			return errors.New("needs at least one value")
		}
		var err error
		for _, item := range items(node) {
			err = cmp.Or(err, add(item))
		}
		return err
	}
}

// choice stores the position of the value among names.
func choice[Choice ~uint8](names []string, store func(Choice)) reader {
	return scalar(func(text string) error {
		at := slices.Index(names, normalize(text))
		if at < 0 {
			return fmt.Errorf("did you mean %q? It takes one of: %s", Nearest(normalize(text), names), strings.Join(names, ", "))
		}
		store(Choice(at))
		return nil
	})
}

// number reads 40000, 40,000, 40_000, 40k, 1.5k and 1M.
func number(into *int) reader {
	return scalar(func(text string) error {
		body := strings.TrimRight(text, "kKmM")
		unit := map[string]string{"": "e0", "k": "e3", "m": "e6"}[strings.ToLower(text[len(body):])]
		grouped, fraction, _ := strings.Cut(strings.ReplaceAll(body, "_", ","), ".")
		digits := strings.ReplaceAll(grouped, ",", "")
		whole, _ := strconv.Atoi(digits)
		n, err := strconv.ParseFloat(digits+"."+fraction+unit, 64)
		wellGrouped := grouped == strconv.Itoa(whole) || grouped == display.Number(whole) && unit == "e0"
		switch {
		case err != nil || unit == "":
			return errors.New("it is not a number. Write it like 40000, 40,000 or 40k")
		case n <= 0:
			return errors.New("it must be above zero. To drop a limit, turn its check off under checks")
		case n > maxNumber:
			return fmt.Errorf("it is over the limit of %s", display.Number(maxNumber))
		case !wellGrouped || len(fraction) >= 3:
			return errors.New("it is ambiguous. Write digits alone and no leading zero, like 40000")
		case n != float64(int(n)):
			return errors.New("it is not a whole number")
		}
		*into = int(n)
		return nil
	})
}

// rejoinNumbers undoes YAML's reading of {start: 40,000} as "start: 40" and a key "000" without a value.
func rejoinNumbers(content []*yaml.Node) []*yaml.Node {
	var joined []*yaml.Node
	for pair := range slices.Chunk(content, 2) {
		last := len(joined) - 1
		if last > 0 && startsWithDigit(joined[last]) && startsWithDigit(pair[0]) && isEmpty(pair[1]) {
			joined[last] = &yaml.Node{Kind: yaml.ScalarNode, Value: joined[last].Value + "," + pair[0].Value}
		} else {
			joined = append(joined, pair...)
		}
	}
	return joined
}

func startsWithDigit(node *yaml.Node) bool { return strings.IndexAny(node.Value, "0123456789") == 0 }

// projectPath reads a file's path, with either kind of slash.
func projectPath(into *string) reader {
	return scalar(func(text string) error { return storeInProject(cleanPath(text), into) })
}

func projectGlob(into *string) reader {
	return glob(func(glob string) error { return storeInProject(glob, into) })
}

func anyGlob(into *string) reader {
	return glob(func(glob string) error {
		*into = glob
		return nil
	})
}

func glob(store func(glob string) error) reader {
	return scalar(func(text string) error {
		alternatives := 1
		for group := range strings.SplitSeq(text, "{") {
			alternatives = min(alternatives*(1+strings.Count(group, ",")), maxAlternatives+1)
		}
		switch {
		case strings.Contains(strings.NewReplacer(`\[`, "", `\]`, "", `\{`, "", `\}`, "").Replace(text), `\`):
			return errors.New(`write / between folders. In a glob, \ only escapes a bracket or brace`)
		case text[0] == '!':
			return errors.New("a glob cannot be negated. Name the files that it covers")
		case !doublestar.ValidatePattern(text):
			return errors.New("it is not a valid glob. Check its brackets and braces")
		case alternatives > maxAlternatives:
			return fmt.Errorf("it is over the limit of %d alternatives in braces", maxAlternatives)
		case isCommaList(text):
			return errors.New("it takes one glob. Join several with braces: {a,b}")
		case strings.HasSuffix(text, "/"):
			text += "**"
		}
		return store(clean(text))
	})
}

// isCommaList spots "src/**, lib/**", which a rule's paths: accepts but which here would match nothing.
func isCommaList(glob string) bool {
	for at, r := range glob {
		if r == ',' && doublestar.ValidatePattern(glob[:at]) { // No brace or bracket is open.
			return true
		}
	}
	return false
}

// storeInProject judges by spelling and not by the system, so that a file is valid on all systems or on none.
func storeInProject(slashPath string, into *string) error {
	// Splitting at braces and commas finds the .. in {src,../lib}/** too.
	names := strings.FieldsFunc(slashPath, func(r rune) bool { return strings.ContainsRune("/{,}", r) })
	switch {
	case slices.Contains(names, "..") || isAbsolute(slashPath):
		return errors.New("it leads outside the project. Write it relative to the repository's root")
	case slashPath == ".":
		return errors.New("it names the project's folder, not a file")
	}
	*into = slashPath
	return nil
}

func cleanPath(text string) string { return clean(strings.ReplaceAll(text, `\`, "/")) }

func clean(slashPath string) string {
	rest, inHome := strings.CutPrefix(slashPath, "~/")
	if home, err := os.UserHomeDir(); err == nil && inHome {
		return path.Join(filepath.ToSlash(home), rest)
	}
	return path.Clean(slashPath)
}

func isAbsolute(slashPath string) bool {
	if alternatives, found := strings.CutPrefix(slashPath, "{"); found {
		alternatives, _, _ = strings.Cut(alternatives, "}")
		return slices.ContainsFunc(strings.Split(alternatives, ","), isAbsolute)
	}
	return path.IsAbs(slashPath) || strings.HasPrefix(slashPath, "~/") || strings.IndexByte(slashPath, ':') == 1
}
