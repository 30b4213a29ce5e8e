import http from "node:http";
import { Command, CommanderError } from "commander";
import { failureText } from "../compact/answers.ts";
import { errorCodes, toFailure } from "../contract/errors.ts";
import { version } from "../contract/version.ts";
import { addBridgeCommands } from "./bridge-commands.ts";
import { addOperationCommands } from "./operation-commands.ts";
import { say, warn } from "./output.ts";

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// A command makes a call or two, and setting a connection up for more takes longer than making another.
Object.assign(http.globalAgent, { keepAlive: false });

const program = new Command("pillion")
  .description("Let an agent ride in the browser that you already have open.")
  .version(version)
  .configureOutput({ outputError: (text) => warn(text.trimEnd()) })
  .exitOverride();
addBridgeCommands(program);
addOperationCommands(program, process.argv[2]);

program.parseAsync().catch((thrown) => {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? 0 : 2;
    return;
  }
  const error = toFailure(thrown);
  if (process.argv.includes("--json")) say(JSON.stringify({ error }));
  else warn(failureText(error));
  process.exitCode = errorCodes[error.code]?.exit ?? 1;
});
