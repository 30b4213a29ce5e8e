import type { Arguments, JsonOperation, Output } from "../contract/operations.ts";
import { actionWriters } from "./actions.ts";
import { agentWriters } from "./agents.ts";
import { bridgeWriters } from "./bridge.ts";
import { captureWriters } from "./captures.ts";
import { diagnosisWriters } from "./diagnosis.ts";
import { explainWriters } from "./explain.ts";
import { patchWriters } from "./patches.ts";
import { readingWriters } from "./reading.ts";
import { seeingWriters } from "./seeing.ts";
import { tableWriters } from "./table.ts";
import { tabWriters } from "./tabs.ts";
import { walletWriters } from "./wallet.ts";
import type { Writers } from "./writers.ts";

const writers: Writers<JsonOperation> = {
  ...bridgeWriters,
  ...walletWriters,
  ...agentWriters,
  ...tabWriters,
  ...readingWriters,
  ...seeingWriters,
  ...tableWriters,
  ...actionWriters,
  ...diagnosisWriters,
  ...explainWriters,
  ...patchWriters,
  ...captureWriters,
};

/** An answer as short text, which says wherever something was left out. */
export function compact<Name extends JsonOperation>(name: Name, output: Output<Name>, input: Arguments<Name>): string {
  return writers[name](output, input);
}
