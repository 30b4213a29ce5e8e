import type { Capabilities } from "../../api/contract/operations/bridge.ts";
import type { CapturesPlatform } from "./captures/platform.ts";
import type { DocumentsPlatform } from "./documents/platform.ts";
import type { DrivingPlatform } from "./driving/platform.ts";
import type { EmulationPlatform } from "./emulation/platform.ts";
import type { Grants } from "./grants/grants.ts";
import type { GuardPlatform } from "./guard/platform.ts";
import type { Link } from "./link/link.ts";
import type { PatchesPlatform } from "./patches/platform.ts";
import type { PopupPlatform } from "./popup/platform.ts";
import type { ReadingPlatform } from "./reading/platform.ts";
import type { SecretsPlatform } from "./secrets/cookies.ts";
import type { Dialogs } from "./tabs/dialogs.ts";
import type { TabsPlatform } from "./tabs/platform.ts";
import type { WalletPlatform } from "./wallet/platform.ts";

/** What differs between browsers. Each folder says what it needs, and each browser's entry point supplies it all. */
export interface Platform
  extends CapturesPlatform,
    DocumentsPlatform,
    DrivingPlatform,
    EmulationPlatform,
    GuardPlatform,
    PatchesPlatform,
    PopupPlatform,
    ReadingPlatform,
    SecretsPlatform,
    TabsPlatform,
    WalletPlatform {
  capabilities: Capabilities;
  identify(): Promise<{ name: string; version: string }>;
}

export type MakePlatform = (parts: { grants: Grants; dialogs: Dialogs; link: Link }) => Platform;
