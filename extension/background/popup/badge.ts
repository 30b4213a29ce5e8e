import type { WalletRequest } from "../../../api/contract/operations/wallet.ts";
import type { AccessRequest } from "../../popup/protocol.ts";
import type { Settings } from "../grants/settings.ts";
import type { Platform } from "../platform.ts";

type Badge = Parameters<Platform["showBadge"]>[0];

export function badgeFor(
  { on, pairing, level }: Settings,
  connected: boolean,
  recording: boolean,
  [question]: AccessRequest[],
  signings: WalletRequest[],
): Badge {
  if (!pairing) return { text: "", color: "#6b7280", title: "pillion: not paired" };
  if (!on) return { text: "", color: "#6b7280", title: "pillion: off" };
  if (!connected) return { text: "…", color: "#6b7280", title: "pillion: on, and waiting for the bridge" };
  const signing = signings.find(({ state }) => state === "waiting");
  if (signing) return { text: "?", color: "#1d4ed8", title: `pillion: ${signing.origin} asks for a signature` };
  if (question)
    return {
      text: "?",
      color: "#1d4ed8",
      title: `pillion: ${question.agent} asks for ${question.site ?? (question.want === "tab" ? "a tab" : question.want)}`,
    };
  if (recording) return { text: "REC", color: "#b91c1c", title: "pillion: recording a tab" };
  if (level === "control") return { text: "ON", color: "#b45309", title: "pillion: agents can control tabs in reach" };
  return { text: "ON", color: "#0f766e", title: "pillion: agents can read tabs in reach" };
}
