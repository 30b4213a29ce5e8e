import { type ChildProcess, spawn } from "node:child_process";
import { atMost } from "../contract/at-most.ts";
import { waits } from "../contract/limits.ts";

export interface BrowserProcess {
  child: ChildProcess;
  /** Resolves, with how it ended, when it has. */
  exited: Promise<string>;
  /** The last of what it printed. */
  output(): string;
  stop(): Promise<void>;
}

const outputChars = 600;

export function startBrowser(path: string, args: string[]): BrowserProcess {
  // Neither of pillion's tokens is any business of the browser's.
  const { PILLION_SESSION_TOKEN: _, PILLION_TOKEN: __, ...env } = process.env;
  // In a process group of its own, so that a wrapper script's children end with it.
  const grouped = process.platform !== "win32";
  const child = spawn(path, args, { env, stdio: ["ignore", "ignore", "pipe"], detached: grouped });
  let output = "";
  let running = true;
  child.stderr.setEncoding("utf8").on("data", (text) => {
    output = (output + text).slice(-outputChars);
  });
  const killAll = (): void => {
    try {
      if (child.pid) process.kill(grouped ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // They have all ended already.
    }
  };
  const exited = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(`could not be started (${error.message})`));
    child.on("exit", (code, signal) => resolve(`exited with ${signal ?? `code ${code}`}`));
  }).finally(() => {
    running = false;
    if (grouped) killAll();
  });
  return {
    child,
    exited,
    output: () => output.trim(),
    async stop() {
      if (!running) return;
      child.kill();
      await atMost(waits.killMs, exited);
      if (running) killAll();
      await exited;
    },
  };
}
