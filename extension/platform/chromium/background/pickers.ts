import { type Release, releaseAll } from "../../../background/lifetime/signal.ts";
import type { Attachment } from "./debugger/attachment.ts";
import type { Session } from "./debugger/session.ts";

/** Gives the picker's field to the content script of its frame, which can fill it as it does any other. */
async function handOver(session: Session, frameId: string, backendNodeId: number | undefined): Promise<void> {
  const own = [...session.contexts.values()].find(
    (each) => each.frameId === frameId && each.origin === location.origin,
  );
  if (!own || backendNodeId === undefined) return;
  const { object } = await session.send("DOM.resolveNode", { backendNodeId, executionContextId: own.id });
  const { objectId = "" } = object;
  await session.send("Runtime.callFunctionOn", { objectId, functionDeclaration: "function(){pillionPicker(this)}" });
  await session.send("Runtime.releaseObject", { objectId });
}

/** Keeps a tab's file pickers from being shown, and tells of each. */
export async function holdPickers(attachment: Attachment, opened: () => void): Promise<Release> {
  const hold = async (session: Session, enabled: boolean): Promise<unknown> =>
    session.worker ?? session.tell("Page.setInterceptFileChooserDialog", { enabled });
  const remove = await attachment.add({
    enable: (session) => hold(session, true),
    on: {
      "Page.fileChooserOpened": ({ frameId, backendNodeId }, session) =>
        handOver(session, frameId, backendNodeId).then(opened, opened),
    },
  });
  return releaseAll(remove, () => {
    for (const session of attachment.sessions) void hold(session, false);
  });
}
