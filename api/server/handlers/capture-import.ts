import type { Handlers } from "./handler.ts";

export const captureImportHandlers: Handlers<"import_capture"> = {
  async import_capture({ file }, { bridge, caller, cancelled, upload = { size: 0, chunks: [Buffer.from(file)] } }) {
    const { importCapture } = await import("../../captures/import/import-capture.ts");
    return importCapture(upload, bridge.captures, {
      owner: caller.id,
      pairings: () => bridge.gate.heard(),
      signal: AbortSignal.any([cancelled, caller.ended]),
    });
  },
};
