import { readFileSync } from "node:fs";
import { knownSecrets } from "../../contract/redaction/known-secrets.ts";
import { redactValue } from "../../contract/redaction/redact.ts";
import type { Capture } from "../capture.ts";
import { redactImported } from "../import/file-secrets.ts";

/** Fills and stops `copy`, with the parts of the page's URL that only the user's browser knew to be secret taken out. */
export async function copyRedacted(
  from: Capture,
  copy: Capture,
  { url, hiddenParts }: { url: string; hiddenParts: string[] },
): Promise<void> {
  const decoded = hiddenParts.map((part) => new URLSearchParams(`=${part}`).get("") ?? "");
  const known = knownSecrets({ values: [...hiddenParts, ...decoded] });
  await from.read(({ seq, ...event }) => {
    const data = "body" in event && event.body ? readFileSync(from.bodyPath(seq)) : undefined;
    copy.append([redactImported({ event, data }, known)]);
  });
  const inspection = from.readInspection();
  if (inspection) copy.saveInspection(redactValue(inspection, known));
  copy.info.url = url;
  copy.stop(from.info.stopReason ?? "requested");
}
