import { type Device, devices } from "../../api/contract/devices.ts";
import type { Setting, Settings } from "../../api/contract/operations/emulation.ts";

/** The input fields that make up each setting. */
const fieldsOf: Record<Setting, (keyof Settings)[]> = {
  device: ["device"],
  size: ["width", "height"],
  colorScheme: ["colorScheme"],
  network: ["network"],
  cpuSlowdown: ["cpuSlowdown"],
  locale: ["locale"],
  timezone: ["timezone"],
  position: ["latitude", "longitude"],
};

export const settingsIn = (settings: Settings): Setting[] =>
  (Object.keys(fieldsOf) as Setting[]).filter((name) => fieldsOf[name].some((field) => settings[field] !== undefined));

export function without(settings: Settings, names: readonly Setting[]): Settings {
  const fields: string[] = names.flatMap((name) => fieldsOf[name]);
  return Object.fromEntries(Object.entries(settings).filter(([field]) => !fields.includes(field)));
}

/** A call adds to the earlier ones. A new device brings its own size. */
export function merged(earlier: Settings, given: Settings): Settings {
  const { locale, timezone: timeZone } = given;
  return {
    ...without(earlier, given.device ? ["size"] : []),
    ...given,
    ...(locale && { locale: new Intl.Locale(locale).baseName }),
    ...(timeZone && { timezone: new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone }),
  };
}

/** A number that is 0 stays as the window has it. */
export function screenOf({ device, width, height }: Settings): Device {
  const base: Device = device ? devices[device] : { width: 0, height: 0, pixelRatio: 0 };
  return { ...base, width: width ?? base.width, height: height ?? base.height };
}

export function valueText(name: Setting, settings: Settings): string {
  const { width, height } = screenOf(settings);
  const size = `${width || "auto"}x${height || "auto"}`;
  if (name === "device") return `${settings.device} ${size}`;
  return name === "size" ? size : fieldsOf[name].map((field) => settings[field]).join(",");
}

export const summaryOf = (settings: Settings): string =>
  settingsIn(settings)
    .map((name) => `${name} ${valueText(name, settings)}`)
    .join(", ");

export const positionOf = ({ latitude, longitude }: Settings): { latitude: number; longitude: number } | undefined =>
  latitude === undefined || longitude === undefined ? undefined : { latitude, longitude };
