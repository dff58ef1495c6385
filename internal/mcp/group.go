package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skein/internal/fleet"
)

// NewGroupServer returns a server with the tools of the agent that started this process.
// It lists those of the agent's role, and fleet checks each call again.
func NewGroupServer(f fleet.Fleet, version string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "skein", Version: version}, &sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{}})
	tools := fleet.Tools()
	addGroupTool(server, f, tools.Spawn)
	addGroupTool(server, f, tools.Send)
	addGroupTool(server, f, tools.Output)
	addGroupTool(server, f, tools.List)
	addGroupTool(server, f, tools.Focus)
	addGroupTool(server, f, tools.Kill)
	addGroupTool(server, f, tools.Fork)
	addGroupTool(server, f, tools.Report)
	addGroupTool(server, f, tools.Verdict)
	addGroupTool(server, f, tools.AddTask)
	addGroupTool(server, f, tools.UpdateTask)
	addGroupTool(server, f, tools.ListTasks)
	addGroupTool(server, f, tools.MergeQueue)
	addGroupTool(server, f, tools.Ask)
	addGroupTool(server, f, tools.Tell)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			result, err := next(ctx, method, request)
			if listed, ok := result.(*sdk.ListToolsResult); ok && listed != nil {
				allowed := f.OfferTools()
				listed.Tools = slices.DeleteFunc(listed.Tools, func(tool *sdk.Tool) bool { return !slices.Contains(allowed, tool.Name) })
			}
			return result, err
		}
	})
	return server
}

func addGroupTool[In any](server *sdk.Server, f fleet.Fleet, tool fleet.Tool[In]) {
	described := &sdk.Tool{Name: tool.Name, Description: tool.Description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, OpenWorldHint: new(false)}}
	sdk.AddTool(server, described, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		text, err := tool.Call(ctx, f, in)
		return textResult(text), nil, err
	})
}
