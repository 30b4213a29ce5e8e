import type { CallInput, CallName, CallOutput } from "../../api/contract/link/messages.ts";
import type { Recorders } from "./captures/recorders.ts";
import type { Documents } from "./documents/documents.ts";
import type { DrivenTabs } from "./driving/driven-tabs.ts";
import type { DriverLabel } from "./driving/driver-label.ts";
import type { AccessRequests } from "./grants/access-requests.ts";
import type { Grants } from "./grants/grants.ts";
import type { Call } from "./lifetime/call.ts";
import type { Patches } from "./patches/patches.ts";
import type { Platform } from "./platform.ts";
import type { Snapshots } from "./reading/snapshots.ts";
import type { Dialogs } from "./tabs/dialogs.ts";
import type { Tabs } from "./tabs/tabs.ts";
import type { WalletPages } from "./wallet/pages.ts";

/** The parts of the running extension that handlers work with. */
export interface Context {
  platform: Platform;
  grants: Grants;
  tabs: Tabs;
  documents: Documents;
  recorders: Recorders;
  patches: Patches;
  dialogs: Dialogs;
  driven: DrivenTabs;
  snapshots: Snapshots;
  labels: DriverLabel;
  questions: AccessRequests;
  wallet: WalletPages;
}

export type Handlers<Names extends CallName> = {
  [Name in Names]: (input: CallInput<Name>, call: Call, context: Context) => Promise<CallOutput<Name>>;
};
