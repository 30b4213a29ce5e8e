import type { Protocol } from "devtools-protocol";
import { type Device, networks } from "../../../../../api/contract/devices.ts";
import type { Settings } from "../../../../../api/contract/operations/emulation.ts";
import { positionOf, screenOf } from "../../../../rules/emulation.ts";
import type { Session } from "../debugger/session.ts";

export type Command = Parameters<Session["send"]>;

function identityOf(system: Device["system"]): Protocol.Emulation.SetUserAgentOverrideRequest {
  if (!system) return { userAgent: "" };
  if (system !== "Android") {
    const os = system === "iPhone" ? "iPhone OS" : "OS";
    const safari = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
    return { userAgent: `Mozilla/5.0 (${system}; CPU ${os} 18_0 like Mac OS X) ${safari}` };
  }
  const version = /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1] ?? "";
  const chrome = `AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${version}.0.0.0 Mobile Safari/537.36`;
  return {
    userAgent: `Mozilla/5.0 (Linux; Android 10; K) ${chrome}`,
    userAgentMetadata: {
      ...{ brands: [{ brand: "Chromium", version }], platform: "Android", platformVersion: "14" },
      ...{ architecture: "", model: "Pixel", mobile: true },
    },
  };
}

/** The commands that give a session these settings. Each place in the list is always about the same override. */
export function overridesFor(settings: Settings, { parent, worker }: Session): Command[] {
  const { colorScheme, network, cpuSlowdown = 1, locale, timezone = "" } = settings;
  const { width, height, pixelRatio, system } = screenOf(settings);
  const { latency = 0, down = -1, up = -1 } = network && network !== "offline" ? networks[network] : {};
  const position = positionOf(settings);
  const everywhere: Command[] = [
    [
      "Network.emulateNetworkConditions",
      { offline: network === "offline", latency, downloadThroughput: down, uploadThroughput: up },
    ],
    ["Emulation.setUserAgentOverride", { ...identityOf(system), acceptLanguage: locale }],
  ];
  const inFrames: Command[] = [
    ["Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: colorScheme ?? "" }] }],
    ["Emulation.setTouchEmulationEnabled", { enabled: !!system, maxTouchPoints: 5 }],
  ];
  const atTop: Command[] = [
    width || height
      ? ["Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: pixelRatio, mobile: !!system }]
      : ["Emulation.clearDeviceMetricsOverride"],
    position
      ? ["Emulation.setGeolocationOverride", { ...position, accuracy: 10 }]
      : ["Emulation.clearGeolocationOverride"],
    // These three change the whole process. That of a frame from another site is likely to serve other tabs too.
    ["Emulation.setCPUThrottlingRate", { rate: cpuSlowdown }],
    ["Emulation.setLocaleOverride", { locale }],
    ["Emulation.setTimezoneOverride", { timezoneId: timezone }],
  ];
  return [...everywhere, ...(worker ? [] : inFrames), ...(parent ? [] : atTop)];
}
