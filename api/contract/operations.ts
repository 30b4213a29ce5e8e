import type * as z from "zod";
import { actionOperations } from "./operations/actions.ts";
import { agentOperations } from "./operations/agents.ts";
import { auditOperations } from "./operations/audit.ts";
import { bridgeOperations } from "./operations/bridge.ts";
import { captureOperations } from "./operations/captures.ts";
import { compareOperations } from "./operations/compare.ts";
import { diagnosisOperations } from "./operations/diagnosis.ts";
import { downloadOperations } from "./operations/downloads.ts";
import { emulationOperations } from "./operations/emulation.ts";
import { explainOperations } from "./operations/explain.ts";
import { patchOperations } from "./operations/patches.ts";
import { profileOperations } from "./operations/profile.ts";
import { readingOperations } from "./operations/reading.ts";
import { reportOperations } from "./operations/report.ts";
import { seeingOperations } from "./operations/seeing.ts";
import { stepOperations } from "./operations/steps.ts";
import { storageOperations } from "./operations/storage.ts";
import { tableOperations } from "./operations/table.ts";
import { tabOperations } from "./operations/tabs.ts";
import { walletOperations } from "./operations/wallet.ts";

const single = {
  ...tabOperations,
  ...readingOperations,
  ...seeingOperations,
  ...tableOperations,
  ...actionOperations,
  ...downloadOperations,
  ...diagnosisOperations,
  ...compareOperations,
  ...explainOperations,
  ...profileOperations,
  ...auditOperations,
  ...captureOperations,
  ...reportOperations,
  ...patchOperations,
  ...storageOperations,
  ...emulationOperations,
  ...walletOperations,
  ...agentOperations,
  ...bridgeOperations,
} as const;

export const operations = { ...single, ...stepOperations(single) } as const;

type Operations = typeof operations;

export type OperationName = keyof Operations;
/** What a caller sends. */
export type Arguments<Name extends OperationName> = z.input<Operations[Name]["input"]>;
/** What a handler receives, with the defaults filled in. */
export type Input<Name extends OperationName> = z.output<Operations[Name]["input"]>;
export type Output<Name extends OperationName> = z.output<Operations[Name]["output"]>;

type RunBy<Place> = { [Name in OperationName]: Operations[Name]["runs"] extends Place ? Name : never }[OperationName];
export type BridgeOperation = RunBy<"bridge">;
export type BrowserOperation = RunBy<"browser">;
/** All but the downloads and streams. */
export type JsonOperation = {
  [Name in OperationName]: Operations[Name] extends { produces: string } ? never : Name;
}[OperationName];
/** The answers that come bit by bit, and may never end. */
export type StreamOperation = {
  [Name in OperationName]: Operations[Name] extends { produces: "text/event-stream" } ? Name : never;
}[OperationName];
/** The flag that makes an operation's answer a download, if it has one. */
export type BytesFlag<Name extends OperationName> = Operations[Name] extends { bytesWith: infer Flag extends string }
  ? Flag
  : never;
