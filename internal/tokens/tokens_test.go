package tokens

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"
)

const rule = "# Testing\n\n" +
	"- Run `go test ./...` before you commit, and keep each test next to the code that it covers.\n\n"

var both = []Tokenizer{New, Old}

func randomBytes(random *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

func TestOnlyEmptyTextIsFree(t *testing.T) {
	for _, tokenizer := range both {
		if got := tokenizer.Count(""); got != 0 {
			t.Errorf("%s counts %d tokens in nothing", tokenizer, got)
		}
		for b := range 256 {
			if got := tokenizer.Count(string([]byte{byte(b)})); got != 1 {
				t.Errorf("%s counts %d tokens in the byte %#x", tokenizer, got, b)
			}
		}
	}
}

func TestNewTokenizerCostsMoreForEnglish(t *testing.T) {
	if newer, older := New.Count(rule), Old.Count(rule); newer <= older {
		t.Errorf("new counts %d and old %d", newer, older)
	}
}

func TestLineEndingsCostTheSame(t *testing.T) {
	text := strings.Repeat(rule, 50)
	for _, tokenizer := range both {
		if lf, crlf := tokenizer.Count(text), tokenizer.Count(strings.ReplaceAll(text, "\n", "\r\n")); lf != crlf {
			t.Errorf("%s counts %d with LF and %d with CRLF", tokenizer, lf, crlf)
		}
	}
}

// No true counts exist for these texts, so the ranges are wide. They catch a refit that runs wild off its data.
func TestUnusualTextStaysPlausible(t *testing.T) {
	noise := randomBytes(rand.New(rand.NewPCG(1, 1)), 3000)
	for _, c := range []struct {
		name, unit  string
		least, most float64 // bytes per token
	}{
		{"spaces", " ", 8, 64},
		{"table rule", "-", 4, 64},
		{"box rule", "─", 6, 64},
		{"blank lines", "\n", 4, 64},
		{"one letter", "a", 2, 16},
		{"one accented letter", "é", 1, 64},
		{"inventory", "| `src/api/user-profile.test.ts` | 14 | Covers sign-in | ✅ |\n", 1.5, 3},
		{"code", "\tif (err != nil) { return fmt.Errorf(\"open %s: %w\", path, err) }\n", 1.5, 3.5},
		{"emoji", "🚀🎉 🔥", 1, 2},
		{"Chinese", "提交之前请先运行所有测试。", 2, 4},
		{"Korean", "커밋하기 전에 모든 테스트를 실행하세요. ", 1.5, 3.5},
		{"a script that the data lacks", "გამარჯობა ", 1, 4},
		{"base64", base64.StdEncoding.EncodeToString(noise), 1, 1.7},
		{"hexadecimal", hex.EncodeToString(noise), 1.2, 2.2},
		{"invalid UTF-8", string(noise), 1, 2},
	} {
		text := strings.Repeat(c.unit, 500)
		for _, tokenizer := range both {
			if ratio := float64(len(text)) / float64(tokenizer.Count(text)); ratio < c.least || ratio > c.most {
				t.Errorf("%s, %s: %.2f bytes per token, want %v to %v", c.name, tokenizer, ratio, c.least, c.most)
			}
		}
	}
}

func TestCountDoesNotAllocate(t *testing.T) {
	text := strings.Repeat(rule, 100)
	if allocations := testing.AllocsPerRun(10, func() { New.Count(text) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkCount(b *testing.B) {
	text := strings.Repeat(rule, 1_100_000/len(rule))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		New.Count(text)
	}
}
