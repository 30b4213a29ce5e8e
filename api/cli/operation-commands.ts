import { type Command, InvalidArgumentError, Option } from "commander";
import { type BridgeAddress, findBridge } from "../client/find-bridge.ts";
import { call } from "../client/request.ts";
import { compact } from "../compact/answers.ts";
import { chooseTab, textDefaults } from "../compact/choose-tab.ts";
import type { Field } from "../contract/field-list.ts";
import { accessNeeded } from "../contract/operation.ts";
import type { JsonOperation, OperationName } from "../contract/operations.ts";
import routes, { type Route } from "../contract/routes.derived.ts";
import { argumentHelp, withArguments } from "./arguments.ts";
import { extras } from "./cli-only-flags.ts";
import { say, warn } from "./output.ts";

type Values = Record<string, unknown>;

const groups: Record<string, string> = {
  capture: "Start, stop, list and delete captures",
  patch: "Add, list and remove patches on a tab's requests",
  tokens: "Make, list and revoke named tokens",
  wallet: "List and answer signing requests",
  pairings: "List and revoke paired browsers",
};

export function parseNumber(text: string): number {
  if (!/^-?\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

function optionFor({ name, kind, description, choices, default: standard }: Field): Option {
  const flag = name.replace(/[A-Z]/g, "-$&").toLowerCase();
  const fallback = textDefaults[name] ?? standard;
  if (kind === "boolean")
    return new Option(standard ? `--no-${flag}` : `--${flag}`, standard ? `Do not: ${description}` : description);
  const option = new Option(
    `--${flag} <${kind === "number" ? "n" : "value"}>`,
    fallback ? `${description} (default: ${fallback})` : description,
  );
  if (kind === "number") return option.argParser(parseNumber);
  if (kind === "array") return option.argParser((item, items: string[] = []) => [...items, item]);
  return choices ? option.choices(choices) : option;
}

/** One command for each operation that names one. */
export function addOperationCommands(program: Command, asked: string | undefined): void {
  const all = Object.entries(routes) as [OperationName, Route][];
  // Setting up the others would double the time that a command takes.
  const named = all.filter(([, { command }]) => command?.split(" ")[0] === asked && asked !== undefined);
  for (const [name, route] of named.length > 0 ? named : all) {
    if (!route.command) continue;
    const parts = route.command.split(" ");
    const [first = "", second] = parts.filter((part) => /^\w/.test(part));
    program.commandsGroup(`${route.group}:`);
    const parent = second
      ? (program.commands.find((known) => known.name() === first) ??
        program.command(first).description(groups[first] ?? ""))
      : program;
    const command = parent
      .command(second ?? first, { isDefault: second === "list" })
      .summary(route.summary)
      .description([`${route.summary}.`, route.description].filter(Boolean).join(" "));
    const specs = parts.filter((part) => !/^\w/.test(part));
    const names = specs.map((spec) => spec.slice(1, -1));
    for (const [index, each] of names.entries()) {
      command.argument(
        specs[index] as string,
        argumentHelp[each] ?? route.fields.find((field) => field.name === each)?.description,
      );
    }
    for (const field of route.fields) if (!specs.includes(`<${field.name}>`)) command.addOption(optionFor(field));
    const extra = extras[name] && new Option(extras[name].flag, extras[name].description);
    if (extra) command.addOption(extra);
    if (route.produces) command.option("-o, --output <path>", "The file to write, or - for standard output.");
    command.option("--json", "Print the API's answer.").action(() => {
      const { json, [extra?.attributeName() ?? ""]: extraValue, ...flags } = command.opts();
      return run(name, withArguments(flags, names, command.args), json === true, extraValue);
    });
  }
}

async function run(name: OperationName, input: Values, json: boolean, extra: string | undefined): Promise<void> {
  const route = routes[name];
  const bridge = findBridge();
  for (const { name: field } of route.fields) {
    input[field] ??= field === "tab" ? await tabFor(bridge, route, input) : textDefaults[field];
  }
  if (extra !== undefined) return extras[name]?.run(bridge, input, extra, json);
  if (input.raw || route.produces) return (await import("./download.ts")).download(bridge, name, input);
  const output = await call(bridge, name, input as never);
  say(json ? JSON.stringify(output) : compact(name as JsonOperation, output as never, input as never));
}

async function tabFor(bridge: BridgeAddress, route: Route, input: Values): Promise<string> {
  if (process.env.PILLION_TAB) return process.env.PILLION_TAB.trim();
  const { tab, note } = chooseTab(await call(bridge, "list_tabs", {}), accessNeeded(route, input) === "read", "--tab");
  if (note) warn(note);
  return tab;
}
