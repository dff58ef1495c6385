export default function (pi) {
  if (kit.server) {
    pi.registerMcpServer(kit.name, { command: kit.server[0], args: kit.server.slice(1), exposure: "direct" });
  }
  if (kit.briefing) {
    // --append-system-prompt would displace the person's APPEND_SYSTEM.md.
    pi.on("before_agent_start", (event) => void (event.systemPromptOptions.sections[kit.name] = kit.briefing));
  }

  const tell = (event, ctx, detail) => report(event, ctx.sessionManager.getSessionId(), detail);
  let stop = () => {};
  pi.on("session_start", (_, ctx) => {
    stop();
    stop = receive(({ text }) =>
      pi.sendMessage({ customType: kit.name, content: text, display: true }, { triggerTurn: true, deliverAs: "followUp" }),
    );
    tell("opened", ctx);
  });
  pi.on("agent_start", (_, ctx) => void tell("busy", ctx));
  pi.on("tool_execution_start", (event, ctx) => void tell("busy", ctx, event.toolName));
  pi.on("ui_prompt_start", (event, ctx) => void tell("asking", ctx, event.title));
  pi.on("ui_prompt_end", (_, ctx) => void tell(ctx.isIdle() ? "interrupted" : "busy", ctx));
  pi.on("agent_settled", (event, ctx) => void tell(event.aborted ? "interrupted" : "stopped", ctx));
  pi.on("session_compact", (_, ctx) => void tell("compacted", ctx));
  pi.on("session_shutdown", async (_, ctx) => {
    stop();
    await tell("closed", ctx);
  });
}
