export interface Device {
  width: number;
  height: number;
  pixelRatio: number;
  /** A device with one has a touch screen, and lays pages out as a phone does. */
  system?: "iPhone" | "iPad" | "Android";
}

/** The devices that `emulate` knows by name. Sizes are in CSS pixels. */
export const devices = {
  "iphone-se": { width: 375, height: 667, pixelRatio: 2, system: "iPhone" },
  iphone: { width: 393, height: 852, pixelRatio: 3, system: "iPhone" },
  pixel: { width: 412, height: 915, pixelRatio: 2.625, system: "Android" },
  ipad: { width: 820, height: 1180, pixelRatio: 2, system: "iPad" },
  laptop: { width: 1366, height: 768, pixelRatio: 1 },
  desktop: { width: 1920, height: 1080, pixelRatio: 1 },
} as const satisfies Record<string, Device>;

export type DeviceName = keyof typeof devices;

/** What the slower networks add to each request, and their speeds in bytes a second. */
export const networks = {
  slow: { latency: 600, down: 180_000, up: 85_000 },
  fast: { latency: 150, down: 1_000_000, up: 170_000 },
} as const;
