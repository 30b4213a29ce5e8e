import * as z from "zod";
import { type DeviceName, devices } from "../devices.ts";
import { flag, tab, timeoutMs } from "../fields.ts";
import { limits } from "../limits.ts";
import type { Operation } from "../operation.ts";

function accepts(use: () => unknown): boolean {
  try {
    use();
    return true;
  } catch {
    return false;
  }
}

const side = z.int().min(50).max(limits.emulatedSide).optional();

const settings = {
  device: z
    .enum(Object.keys(devices) as [DeviceName])
    .optional()
    .describe("Its size, pixel ratio, touch screen and user agent."),
  width: side.describe("The viewport's width in CSS pixels."),
  height: side.describe("The viewport's height in CSS pixels."),
  colorScheme: z.enum(["light", "dark"]).optional().describe("What `prefers-color-scheme` matches."),
  network: z.enum(["offline", "slow", "fast"]).optional().describe("`slow` and `fast` are a poor and a good 4G."),
  cpuSlowdown: z.number().min(1).max(limits.cpuSlowdown).optional().describe("How many times slower scripts run."),
  locale: z
    .string()
    .max(100)
    .refine((tag) => accepts(() => new Intl.Locale(tag)), "must be a language tag, such as de-DE")
    .optional()
    .describe("A language tag, such as `de-DE`."),
  timezone: z
    .string()
    .max(100)
    .refine((timeZone) => accepts(() => Intl.DateTimeFormat("en", { timeZone })), "must be a zone, such as Asia/Tokyo")
    .optional()
    .describe("A time zone, such as `Asia/Tokyo`."),
  latitude: z.number().min(-90).max(90).optional().describe("The position, with `longitude`."),
  longitude: z.number().min(-180).max(180).optional().describe("The position, with `latitude`."),
};

const setting = z.enum(["device", "size", "colorScheme", "network", "cpuSlowdown", "locale", "timezone", "position"]);

const emulation = z.object({
  applied: z
    .array(
      z.object({
        setting,
        value: z.string(),
        checked: z.boolean().describe("The page was seen to have it. A page cannot confirm a speed."),
        except: z.string().optional().describe("What it does not cover."),
      }),
    )
    .describe("All that is emulated in the tab now."),
  unsupported: z.array(z.object({ setting, reason: z.string(), instead: z.string() })),
  interrupted: z.string().optional().describe("Why it was not in force for a time since the last call."),
});

export type Settings = z.infer<z.ZodObject<typeof settings>>;
export type Setting = z.infer<typeof setting>;
export type EmulationInfo = z.infer<typeof emulation>;

export const emulationOperations = {
  emulate: {
    summary: "Emulate a device, colour scheme, network, CPU, locale, time zone or position in one tab",
    description:
      "Each call adds to the last. It survives navigation, and lasts until `reset` or until its tab, token or bridge ends.",
    group: "Emulation",
    method: "POST",
    path: "/v1/tabs/{tab}/emulate",
    access: "control",
    runs: "browser",
    input: z
      .strictObject({ tab, ...settings, reset: flag("First end all that is emulated in the tab."), timeoutMs })
      .refine(({ latitude, longitude }) => (latitude === undefined) === (longitude === undefined), {
        path: ["latitude"],
        error: "give both latitude and longitude",
      }),
    output: emulation,
    // Pillion's own words and the caller's. A cookie often holds the same locale or zone.
    redaction: { raw: ["applied", "unsupported"] },
    example: { tab: "active", reset: true },
    command: "emulate [device]",
    readings: { device: { words: { reset: { reset: true } } } },
    tool: { onDemand: "phone, dark, offline, locale…" },
  },
} as const satisfies Record<string, Operation>;
