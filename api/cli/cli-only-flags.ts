import type { BridgeAddress } from "../client/find-bridge.ts";
import { patchText } from "../compact/patches.ts";
import type { OperationName } from "../contract/operations.ts";
import { say } from "./output.ts";

type Values = Record<string, unknown>;

/** A flag that only the command line has. When it is given, `run` takes the place of the plain call. */
export interface CliOnlyFlag {
  flag: string;
  description: string;
  run(bridge: BridgeAddress, input: Values, value: string, json: boolean): Promise<void>;
}

/** A flag that only the command line has, and that fills in some of the input. */
export interface InputFlag extends Pick<CliOnlyFlag, "flag" | "description"> {
  fill(input: Values, value: string): Promise<Values>;
}

export const inputFlags: Partial<Record<OperationName, InputFlag>> = {
  add_patch: {
    flag: "--body-file <path>",
    description: "A file of any type, as the response's body.",
    fill: async (input, path) => (await import("./body-file.ts")).withBodyFile(input, path),
  },
};

export const cliOnlyFlags: Partial<Record<OperationName, CliOnlyFlag>> = {
  list_events: {
    flag: "--follow",
    description: "Go on printing new events until the capture stops.",
    run: async (bridge, input, _, json) => (await import("./follow.ts")).follow(bridge, input as never, json),
  },
  get_body: {
    flag: "--as-curl",
    description: "Print a curl command that repeats the request.",
    run: async (bridge, { capture, request }) =>
      (await import("./as-curl.ts")).sayAsCurl(bridge, String(capture), String(request)),
  },
  add_patch: {
    flag: "--file <path>",
    description: "A JSON file with a rule, or a list of them.",
    async run(bridge, input, path, json) {
      const { addRules, readRules } = await import("./patch-file.ts");
      const patches = await addRules(bridge, readRules(path), input);
      say(json ? JSON.stringify({ patches }) : patches.map(patchText).join("\n"));
    },
  },
};
