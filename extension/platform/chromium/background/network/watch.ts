import { waits } from "../../../../../api/contract/limits.ts";
import type { TabSink, Watch } from "../../../../background/captures/platform.ts";
import { releaseAll } from "../../../../background/lifetime/signal.ts";
import type { PatchMarks } from "../../../../background/patches/patch-marks.ts";
import type { Attachment } from "../debugger/attachment.ts";
import { IssueWatch } from "./issues.ts";
import { NetworkWatch } from "./network.ts";
import { SocketWatch } from "./sockets.ts";

const atMost = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, new Promise((resolve) => setTimeout(resolve, waits.lastBodiesMs))]);

export async function watch(attachment: Attachment, sink: TabSink, marks: PatchMarks): Promise<Watch> {
  const { frames, console } = attachment;
  const network = new NetworkWatch(frames, sink, marks);
  const issues = new IssueWatch(frames, sink, (url) => network.takeRefused(url));
  const release = releaseAll(await attachment.add(network, issues, new SocketWatch(frames, sink)), () =>
    console.sinks.delete(sink),
  );
  console.sinks.add(sink);
  return {
    async flush() {
      await console.flush(attachment.sessions);
      issues.flush();
      await atMost(network.flush());
    },
    async stop() {
      await atMost(network.abandon()).finally(release);
    },
  };
}
