// Package mcp serves skein to agents over the Model Context Protocol. It is a
// front end: each tool opens core afresh, calls it and words the answer.
package mcp

import (
	"context"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skein/internal/core"
)

// Options say what a server offers.
type Options struct {
	Core    core.Options
	Version string
	// Everywhere lifts the limit of recall to the working folder's repository.
	Everywhere bool
}

// NewServer returns a server with the recall tools.
func NewServer(options Options) *sdk.Server {
	options.Core.Progress = nil
	server := sdk.NewServer(&sdk.Implementation{Name: "skein", Version: options.Version}, &sdk.ServerOptions{
		Instructions: recallInstructions,
		Capabilities: &sdk.ServerCapabilities{},
	})
	recall{options}.addTo(server)
	return server
}

// Serve answers one client until it hangs up.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	return server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// textResult is a tool's answer. Models read text best, and some CLIs would send a structured copy as well.
func textResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}
