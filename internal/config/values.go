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
	"rulekeeper/internal/phrase"
)

const (
	maxNumber = 1_000_000_000
	// maxAlternatives bounds a glob's brace expansion, which takes exponential time to match.
	maxAlternatives = 1000
)

// value reads a single value. The error of parse completes a sentence about the text.
func value[T any](into *T, parse func(text string) (T, error)) reader {
	return func(node *yaml.Node) error {
		text := strings.TrimSpace(node.Value)
		switch {
		case node.Kind != yaml.ScalarNode:
			return errors.New("takes a single value. Quote it if it starts with [ or {, or holds a colon. " +
				"Join several globs with braces: \"{a,b}\"")
		case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
			return errors.New("starts with !, which YAML reads as a tag. Put the value in quotes")
		case isEmpty(node) || text == "":
			return errors.New("has no value. Give one, in quotes if it starts with #")
		case strings.IndexAny(text, "“”‘’„«") == 0:
			return errors.New(`is in curly quotes. Use straight ones: "`)
		}
		parsed, err := parse(text)
		if err != nil {
			return fmt.Errorf("cannot be %s: %w", quote(text), err)
		}
		*into = parsed
		return nil
	}
}

// inMap stores a valid value under a key.
func inMap[T any](into map[string]T, key string, read func(*T) reader) reader {
	return func(node *yaml.Node) error {
		var parsed T
		err := read(&parsed)(node)
		if err == nil {
			into[key] = parsed
		}
		return err
	}
}

func texts(into *[]string) reader {
	add := value(into, func(text string) ([]string, error) { return append(*into, text), nil })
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
func choice[Choice ~uint8](into *Choice, names []string) reader {
	return value(into, func(text string) (Choice, error) {
		text = normalize(text)
		if at := slices.Index(names, text); at >= 0 {
			return Choice(at), nil
		}
		meant := phrase.Nearest(text, names)
		if phrase.Among(text, "false no none disabled") && slices.Contains(names, "off") {
			meant = "off"
		}
		return 0, fmt.Errorf("did you mean %q? It takes one of: %s", meant, strings.Join(names, ", "))
	})
}

// Number parses 40000, 40,000, 40_000, 40k, 1.5k and 1M.
func Number(text string) (int, error) {
	body := strings.TrimRight(text, "kKmM")
	unit := map[string]string{"": "e0", "k": "e3", "m": "e6"}[strings.ToLower(text[len(body):])]
	grouped, fraction, _ := strings.Cut(strings.ReplaceAll(body, "_", ","), ".")
	digits := strings.ReplaceAll(grouped, ",", "")
	whole, _ := strconv.Atoi(digits)
	n, err := strconv.ParseFloat(digits+"."+fraction+unit, 64)
	wellGrouped := grouped == strconv.Itoa(whole) || grouped == display.Number(whole) && unit == "e0"
	switch {
	case err != nil || unit == "":
		return 0, errors.New("it is not a number. Write it like 40000, 40,000 or 40k")
	case n <= 0:
		return 0, errors.New("it must be above zero. To drop a limit, turn its check off under checks")
	case n > maxNumber:
		return 0, fmt.Errorf("it is over the limit of %s", display.Number(maxNumber))
	case !wellGrouped || len(fraction) >= 3:
		return 0, errors.New("it is ambiguous. Write digits alone and no leading zero, like 40000")
	case n != float64(int(n)):
		return 0, errors.New("it is not a whole number")
	}
	return int(n), nil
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

// projectPath parses a file's path, with either kind of slash.
func projectPath(text string) (string, error) {
	return cleanPath(text), staysInProject(cleanPath(text))
}

func projectGlob(text string) (string, error) {
	parsed, err := glob(text)
	return parsed, cmp.Or(err, staysInProject(parsed))
}

func glob(text string) (string, error) {
	alternatives := 1
	for group := range strings.SplitSeq(text, "{") {
		alternatives = min(alternatives*(1+strings.Count(group, ",")), maxAlternatives+1)
	}
	switch {
	case strings.Contains(strings.NewReplacer(`\[`, "", `\]`, "", `\{`, "", `\}`, "").Replace(text), `\`):
		return "", errors.New(`write / between folders. In a glob, \ only escapes a bracket or brace`)
	case text[0] == '!':
		return "", errors.New("a glob cannot be negated. Name the files that it covers")
	case !doublestar.ValidatePattern(text):
		return "", errors.New("it is not a valid glob. Check its brackets and braces")
	case alternatives > maxAlternatives:
		return "", fmt.Errorf("it is over the limit of %d alternatives in braces", maxAlternatives)
	case isCommaList(text):
		return "", errors.New("it takes one glob. Join several with braces: {a,b}")
	case strings.HasSuffix(text, "/"):
		text += "**"
	}
	return clean(text), nil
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

// staysInProject judges by spelling and not by the system, so that a file is valid on all systems or on none.
func staysInProject(slashPath string) error {
	// Splitting at braces and commas finds the .. in {src,../lib}/** too.
	names := strings.FieldsFunc(slashPath, func(r rune) bool { return strings.ContainsRune("/{,}", r) })
	switch {
	case slices.Contains(names, "..") || isAbsolute(slashPath):
		return errors.New("it leads outside the project. Write it relative to the repository's root")
	case slashPath == ".":
		return errors.New("it names the project's folder, not a file")
	}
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
