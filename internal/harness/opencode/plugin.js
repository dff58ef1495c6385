export const Skein = async ({ client }) => {
  // A letter waits for the end of a turn. In OpenCode's own queue, Esc or a refused tool would leave it unanswered.
  const busy = new Set();
  const waiting = [];
  const passOn = async () => {
    const next = waiting.findIndex((letter) => !busy.has(letter.session));
    if (next < 0) return;
    const [{ session: id, text }] = waiting.splice(next, 1);
    // Left to itself, a prompt would switch the session to the default agent.
    const { agent, model } = (await client.session.get({ path: { id } })).data ?? {};
    const chosen = model && { model: { providerID: model.providerID, modelID: model.id }, variant: model.variant };
    await client.session.promptAsync({ path: { id }, body: { agent, ...chosen, parts: [{ type: "text", text }] } });
  };
  receive((letter) => (waiting.push(letter), passOn()));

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
      if (type === "session.status" && properties.status.type !== "idle") busy.add(session);
      // The pause lets the turn that says "idle" wind up.
      else if (type === "session.status" && busy.delete(session)) setTimeout(() => passOn().catch(() => {}), 250);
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
