import { limits } from "../../../api/contract/limits.ts";

/** A connection to whatever holds the bridge's port. */
export interface Channel {
  send(text: string): void;
  backlog(): number;
  close(): void;
  onMessage: (text: string) => void;
  /** Resolves when it has closed, from either end. */
  closed: Promise<void>;
}

/** Gives nothing if no WebSocket would open. Firefox throws when a policy forbids one. */
export async function openSocket(address: string): Promise<Channel | undefined> {
  const socket = new WebSocket(`ws://${address}/v1/link`);
  const closed = Promise.withResolvers<void>();
  const channel: Channel = {
    send: (text) => socket.readyState === WebSocket.OPEN && socket.send(text),
    backlog: () => socket.bufferedAmount,
    close() {
      socket.onmessage = null;
      socket.close();
      closed.resolve();
    },
    onMessage() {},
    closed: closed.promise,
  };
  socket.onmessage = ({ data }) => channel.onMessage(data);
  socket.onclose = () => closed.resolve();
  const timer = setTimeout(channel.close, limits.proofMs);
  return new Promise<Channel | undefined>((resolve) => {
    socket.onopen = () => resolve(channel);
    void closed.promise.then(() => resolve(undefined));
  }).finally(() => clearTimeout(timer));
}
