package markdown

import (
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// plainGrammar is CommonMark within the same limits as Parse, with all of its emphasis and no tables.
var plainGrammar struct {
	once   sync.Once
	parser parser.Parser
}

// Tree gives goldmark's own tree of a text, for a reader that needs to know where each run of text begins.
func Tree(source string) ast.Node {
	plainGrammar.once.Do(func() {
		grammar.once.Do(buildGrammar)
		plainGrammar.parser = newParser(unmatchedLimit{parser.NewEmphasisParser()}, parser.LinkReferenceParagraphTransformer)
	})
	text := util.StringToReadOnlyBytes(source)
	context := parser.NewContext()
	context.Set(grammar.builderKey, &builder{Document: &Document{Text: source}, source: text, fenceClosers: map[ast.Node]int{}})
	return plainGrammar.parser.Parse(text, parser.WithContext(context))
}
