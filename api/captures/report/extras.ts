import { dirname, join } from "node:path";
import type { PageSecrets } from "../../contract/redaction/known-secrets.ts";
import type { Traced } from "../../contract/source-maps/positions.ts";
import { readJson, writeJson } from "../../home/files.ts";
import type { CaptureView } from "../view.ts";

/** The small files of a capture's folder that a report reads, by name. */
interface Extras {
  /** What the secret fields held, in a capture that keeps secrets. */
  fields: PageSecrets;
  /** The frames that source maps have placed. */
  frames: Record<string, Traced>;
  /** What an imported report had besides its capture. */
  report: { note?: string | undefined; screenshot?: string | undefined };
}

const pathOf = ({ logPath }: CaptureView, name: string): string => join(dirname(logPath), `${name}.json`);

export function readExtra<Name extends keyof Extras>(capture: CaptureView, name: Name): Extras[Name] | undefined {
  return readJson(pathOf(capture, name)) as Extras[Name] | undefined;
}

export function saveExtra<Name extends keyof Extras>(capture: CaptureView, name: Name, value: Extras[Name]): void {
  writeJson(pathOf(capture, name), value);
}
