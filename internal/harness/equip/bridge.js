// What skein's pi extension and OpenCode plugin share. `kit` is declared above.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

let reported = Promise.resolve();

// report runs the hook, one call at a time so that events keep their order.
function report(event, session, detail) {
  if (!kit.hook) return reported;
  const run = (done) => {
    const hook = spawn(kit.hook[0], [...kit.hook.slice(1), event], { stdio: ["pipe", "ignore", "ignore"] });
    hook.on("error", done).on("close", done);
    hook.stdin.on("error", () => {}).end(JSON.stringify({ session, detail }));
  };
  return (reported = reported.then(() => new Promise(run)).catch(() => {}));
}

// receive passes on each letter that skein drops in the mailbox, and returns a function that stops it.
// Whoever removes a letter owns it: skein takes back one that has waited too long.
function receive(take) {
  const collect = () => {
    try {
      for (const name of fs.readdirSync(kit.mailbox).filter((name) => name.endsWith(".json"))) {
        const file = path.join(kit.mailbox, name);
        const letter = JSON.parse(fs.readFileSync(file, "utf8"));
        fs.unlinkSync(file);
        Promise.resolve(take(letter)).catch(() => {});
      }
    } catch {} // skein sends again what the transcript lacks
  };
  try {
    fs.mkdirSync(kit.mailbox, { recursive: true, mode: 0o700 });
    const watcher = fs.watch(kit.mailbox, { persistent: false }, collect).on("error", () => {});
    collect();
    return () => watcher.close();
  } catch {
    return () => {};
  }
}

