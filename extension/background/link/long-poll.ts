import { atMost } from "../../../api/contract/at-most.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { Channel } from "./socket.ts";

/** The same connection over plain requests. They are all POSTs, since an extension's GET carries no Origin. */
export async function openLongPoll(address: string): Promise<Channel | undefined> {
  const connection = new AbortController();
  const closed = Promise.withResolvers<void>();
  let id = "";
  const post = async <T>(step: string, body: unknown, signal = connection.signal): Promise<T> => {
    const request = {
      method: "POST",
      credentials: "omit",
      headers: { "pillion-link": id },
      body: JSON.stringify(body),
      signal,
    } as const;
    const response = await fetch(`http://${address}/v1/link/${step}`, request);
    if (!response.ok) throw new Error("The bridge refused.");
    return response.json();
  };
  try {
    ({ id } = await post<{ id: string }>("open", {}, AbortSignal.timeout(limits.proofMs)));
  } catch {
    return undefined;
  }

  const outbox: string[] = [];
  let backlog = 0;
  let sending: Promise<void> | undefined;
  let open = true;
  const drain = async (): Promise<void> => {
    // One request at a time keeps the messages in order.
    while (outbox.length > 0) {
      let chars = 0;
      let count = 0;
      while (count < outbox.length && chars < limits.linkPartChars) chars += outbox[count++]?.length ?? 0;
      await post("send", outbox.splice(0, count));
      backlog -= chars;
    }
    sending = undefined;
  };
  const channel: Channel = {
    send(text) {
      if (!open) return;
      outbox.push(text);
      backlog += text.length;
      sending ??= drain().catch(channel.close);
    },
    backlog: () => backlog,
    close() {
      open = false;
      closed.resolve();
      // What was said last, such as why the link is closing, still goes out. Ending the poll then tells the bridge.
      void atMost(limits.proofMs, Promise.resolve(sending)).then(() => connection.abort());
    },
    onMessage() {},
    closed: closed.promise,
  };
  const poll = async (): Promise<void> => {
    for (;;) for (const text of await post<string[]>("poll", {})) if (open) channel.onMessage(text);
  };
  poll().catch(channel.close);
  return channel;
}
