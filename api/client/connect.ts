import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Level, Reach } from "../contract/fields.ts";
import type {
  Arguments,
  BytesFlag,
  JsonOperation,
  OperationName,
  Output,
  StreamOperation,
} from "../contract/operations.ts";
import routes from "../contract/routes.derived.ts";
import { type BridgeAddress, findBridge } from "./find-bridge.ts";
import { call, readBytes, send } from "./request.ts";
import { spawnBridge } from "./spawn-bridge.ts";

type CamelCase<Name extends string> = Name extends `${infer First}_${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Name;

export interface Download {
  bytes: Uint8Array;
  mimeType: string;
  /** Set when the bytes are not all there was. */
  incomplete: string | undefined;
}

type Answer<Name extends OperationName> = Name extends JsonOperation ? Output<Name> : Download;
type Method<Input, Result> = (
  ...input: Record<never, never> extends Input ? [input?: Input] : [input: Input]
) => Promise<Result>;
type Fields<Name extends OperationName> = keyof Arguments<Name> extends never
  ? Record<never, never>
  : Omit<Arguments<Name>, BytesFlag<Name>>;
type Callable = Exclude<OperationName, StreamOperation>;
type OnTab = { [Name in Callable]: Arguments<Name> extends { tab: string } ? Name : never }[Callable];

/** The operations that take a tab, with that tab filled in. */
export type Tab = { [Name in OnTab as CamelCase<Name>]: Method<Omit<Fields<Name>, "tab">, Answer<Name>> };

/** One method for each operation. A failure is thrown as a `PillionError`. */
export type Pillion = { [Name in Callable as CamelCase<Name>]: Method<Fields<Name>, Answer<Name>> } & {
  tab(id?: string): Tab;
  /** Ends a launched browser and its bridge. It leaves a bridge that was only connected to as it is. */
  close(): Promise<void>;
};

export interface LaunchOptions {
  browser?: "firefox" | "chromium";
  /** True by default. */
  headless?: boolean;
  url?: string;
  level?: Level;
  reach?: Reach;
  browserPath?: string;
  profile?: string;
}

function client(address: () => BridgeAddress, close: () => Promise<void>): Pillion {
  const run = async (name: OperationName, input: object): Promise<unknown> => {
    const bridge = address();
    if (!routes[name].produces) return call(bridge, name, input as never);
    const response = await send(bridge, name, { ...input });
    const { "content-type": mimeType, "pillion-incomplete": incomplete } = response.headers;
    return {
      bytes: await readBytes(bridge, response),
      mimeType,
      incomplete: incomplete && decodeURIComponent(String(incomplete)),
    };
  };
  const methods = (names: OperationName[], fixed: object): object =>
    Object.fromEntries(
      names.map((name) => [
        name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
        (input?: object) => run(name, { ...input, ...fixed }),
      ]),
    );
  const all = (Object.keys(routes) as OperationName[]).filter((name) => routes[name].produces !== "text/event-stream");
  const onTab = all.filter((name) => routes[name].tabField);
  return { ...methods(all, {}), tab: (tab = "active") => methods(onTab, { tab }), close } as Pillion;
}

/** Connects to a running bridge, found as the command line finds it unless `url` and `token` are given. */
export async function connect(address: Partial<BridgeAddress> = {}): Promise<Pillion> {
  const pillion = client(
    () => findBridge(address),
    async () => {},
  );
  await pillion.status();
  return pillion;
}

/** Starts a bridge and a browser of its own, with a home folder that `close` removes, captures and all. */
export async function launch({ browser, headless = true, ...options }: LaunchOptions = {}): Promise<Pillion> {
  const home = mkdtempSync(join(tmpdir(), "pillion-home-"));
  const discard = (): void => rmSync(home, { recursive: true, force: true });
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}=${value}`,
  );
  const child = await spawnBridge(
    home,
    [
      "--port=0",
      "--discard-home",
      browser ? `--launch=${browser}` : "--launch",
      ...(headless ? ["--headless"] : []),
      ...flags,
    ],
    false,
  ).catch((error) => {
    discard();
    throw error;
  });
  const address = findBridge({ url: "", token: "" }, home);
  const exited = once(child, "exit");
  // A script that forgets to close still ends. However it ends, the bridge's input closes, and the bridge follows.
  child.unref();
  return client(
    () => address,
    async () => {
      child.ref();
      await call(address, "stop_bridge", {}).catch(() => child.kill());
      await exited;
      discard();
    },
  );
}
