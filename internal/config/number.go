package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"rulekeeper/internal/display"
)

const maxNumber = 1_000_000_000

// parseNumber reads 40000, 40,000, 40_000, 40k, 1.5k and 1M. Its error completes a sentence about the text.
func parseNumber(text string) (int, error) {
	body, negative := strings.CutPrefix(strings.ToLower(text), "-")
	zeros := 0
	if rest, found := strings.CutSuffix(body, "k"); found {
		body = rest
		zeros = 3
	} else if rest, found := strings.CutSuffix(body, "m"); found {
		body = rest
		zeros = 6
	}
	grouped, fraction, _ := strings.Cut(body, ".")
	groups := strings.Split(strings.ReplaceAll(grouped, "_", ","), ",")
	whole := strings.Join(groups, "")
	misgrouped := slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 || len(groups[0]) > 3 })

	switch {
	case !isDigits(whole) || strings.Trim(fraction, "0123456789.") != "":
		return 0, errors.New("is not a number. Write it like 40000, 40,000 or 40k")
	case misgrouped || len(fraction) >= 3 || strings.Contains(fraction, "."), zeros > 0 && strings.Contains(grouped, ","):
		return 0, errors.New("is ambiguous: its separator could mark thousands or decimals. Write digits alone, like 40000")
	case len(whole) > 1 && whole[0] == '0':
		return 0, errors.New("is ambiguous: a leading zero could mean octal. Leave it out")
	case len(fraction) > zeros:
		return 0, errors.New("is not a whole number")
	}
	n, err := strconv.Atoi(whole + fraction + strings.Repeat("0", zeros-len(fraction)))
	switch {
	case negative || n == 0:
		return 0, errors.New("must be above zero. To drop a limit, turn its check off under checks")
	case err != nil || n > maxNumber:
		return 0, fmt.Errorf("is over the limit of %s", display.Number(maxNumber))
	}
	return n, nil
}

func isDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

// rejoinNumber undoes YAML's reading of {start: 40,000} as "start: 40" and a key "000" without a value.
// following holds the keys and values after value; what is left of it is returned.
func rejoinNumber(value *yaml.Node, following []*yaml.Node) (joined *yaml.Node, rest []*yaml.Node) {
	groups := []string{value.Value}
	for startsWithDigit(value) && len(following) > 0 && startsWithDigit(following[0]) && isEmpty(following[1]) {
		groups = append(groups, following[0].Value)
		following = following[2:]
	}
	if len(groups) == 1 {
		return value, following
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Line: value.Line, Value: strings.Join(groups, ",")}, following
}

func startsWithDigit(node *yaml.Node) bool {
	return node.Value != "" && isDigits(node.Value[:1])
}
