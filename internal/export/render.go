package export

import (
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"

	"skein/internal/safetext"
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser()))
})

var markdownRenderer = sync.OnceValue(func() html.Renderer {
	asText := func(html.NodeRenderer) html.NodeRenderer { return html.NodeRendererFunc(renderInert) }
	return html.New(
		html.WithHardWraps(),
		html.WithExtensions(
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), // the policy forbids style attributes
			extension.NewStrikethroughHTMLRenderer(),
		),
		html.WithNodeRendererDecorators(map[ast.NodeKind]html.NodeRendererDecorator{
			ast.KindHTMLBlock: asText, ast.KindRawHTML: asText, ast.KindImage: asText, ast.KindLink: asText, ast.KindAutoLink: asText,
		}),
	)
})

// isParsable leaves out what would cost the parser more than its length: a huge text,
// and a wide table, whose short rows are each filled up with cells.
func isParsable(text string) bool {
	const maxBytes, maxCells = 256 << 10, 1 << 18
	if len(text) > maxBytes {
		return false
	}
	lines, widest := 0, 0
	for line := range strings.Lines(text) {
		lines, widest = lines+1, max(widest, strings.Count(line, "|"))
	}
	return lines*widest <= maxCells
}

// render turns a reply into HTML that can neither run nor fetch anything.
func render(text string) (template.HTML, error) {
	if !isParsable(text) {
		return template.HTML(`<p class="typed">` + template.HTMLEscapeString(text) + "</p>"), nil
	}
	var out strings.Builder
	source := []byte(text)
	err := markdownRenderer().Render(&out, source, markdownParser().Parse(source))
	return template.HTML(safetext.Block(out.String())), err // a character reference can spell a control
}

// renderInert shows tags as text, images as links, and a link to anything but the web as its address.
func renderInert(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	var opening, closing string
	escape := template.HTMLEscapeString
	switch n := node.(type) {
	case *ast.HTMLBlock:
		opening = `<p class="typed">` + escape(n.Value.Str(source)) + "</p>"
	case *ast.RawHTML:
		opening = escape(n.Value.Str(source))
	case *ast.Link:
		opening, closing = anchor(n.Destination.Value(source))
	case *ast.Image:
		opening, closing = anchor(n.Destination.Value(source))
		opening, closing = opening+"[image: ", "]"+closing
	case *ast.AutoLink:
		opening = escape(n.Label.Value(source))
		if address := n.Destination.Value(source); isWebAddress(address) {
			start, end := anchor(address)
			opening = start + opening + end
		}
	}
	if !entering {
		opening = closing
	}
	_, err := io.WriteString(w, opening)
	return ast.WalkContinue, err
}

func anchor(address string) (opening, closing string) {
	if isWebAddress(address) {
		return `<a rel="noreferrer" href="` + template.HTMLEscapeString(address) + `">`, "</a>"
	}
	return "", ` <span class="address">(` + template.HTMLEscapeString(address) + ")</span>"
}

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}
