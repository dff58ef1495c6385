export const Skein = async ({ client }) => {
  // Left to itself, a prompt would switch the session to the default agent.
  receive(async ({ session: id, text }) => {
    const { agent, model } = (await client.session.get({ path: { id } })).data ?? {};
    const chosen = model && { model: { providerID: model.providerID, modelID: model.id }, variant: model.variant };
    await client.session.promptAsync({ path: { id }, body: { agent, ...chosen, parts: [{ type: "text", text }] } });
  });

  const subagents = new Set();
  const states = new Map(); // OpenCode repeats them
  const change = (event, session, detail) => {
    if (states.get(session) !== event) report(event, session, detail);
    states.set(session, event);
  };
  return {
    "tool.execute.before": async ({ sessionID, tool }) => {
      if (!subagents.has(sessionID)) report("busy", sessionID, tool);
    },
    event: async ({ event: { type, properties } }) => {
      const session = properties?.sessionID;
      if (properties?.info?.parentID && type.startsWith("session.")) subagents.add(session);
      const own = subagents.has(session) ? undefined : session;
      if (type === "permission.asked" || type === "question.asked") report("asking", own, properties.permission);
      else if (/^(permission|question)\.(replied|rejected)$/.test(type)) report("busy", own);
      else if (!own) return;
      else if (type === "session.created") report("opened", own);
      else if (type === "session.compacted") report("compacted", own);
      else if (type === "session.error" && properties.error?.name === "MessageAbortedError") change("interrupted", own);
      else if (type === "session.status" && properties.status.type !== "idle") change("busy", own);
      else if (type === "session.status" && states.get(own) === "busy") change("stopped", own);
    },
  };
};
