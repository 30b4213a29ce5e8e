import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { waits } from "../contract/limits.ts";

interface Packet {
  from: string;
  type?: string;
  error?: string;
  message?: string;
  addonsActor?: string;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Firefox's remote debugging protocol sends `<byte count>:<JSON>`. */
async function* packetsFrom(socket: Socket): AsyncGenerator<Packet> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of socket) {
    bytes = Buffer.concat([bytes, chunk]);
    for (let colon = bytes.indexOf(":"); colon > 0; colon = bytes.indexOf(":")) {
      const end = colon + 1 + Number(bytes.subarray(0, colon));
      if (bytes.length < end) break;
      yield JSON.parse(bytes.subarray(colon + 1, end).toString());
      bytes = bytes.subarray(end);
    }
  }
}

async function dial(address: string | number, browser: ChildProcess): Promise<Socket> {
  while (browser.exitCode === null && browser.signalCode === null) {
    const socket = typeof address === "number" ? connect(address, "127.0.0.1") : connect(address);
    if (await once(socket, "connect").catch(() => undefined)) return socket;
    await delay(waits.programPollMs);
  }
  throw new Error("it ended before its debugger opened");
}

/** Does what "Load Temporary Add-on" does. */
export async function installTemporarily(
  address: string | number,
  paths: string[],
  browser: ChildProcess,
): Promise<void> {
  const socket = await dial(address, browser);
  const packets = packetsFrom(socket);
  const replyFrom = async (actor: string): Promise<Packet> => {
    for (;;) {
      const { value: packet, done } = await packets.next();
      if (done) throw new Error("its debugger closed the connection");
      if (packet.error) throw new Error(packet.message ?? packet.error);
      // A packet with a type is an event, not a reply.
      if (packet.from === actor && !packet.type) return packet;
    }
  };
  const ask = (to: string, request: object): Promise<Packet> => {
    const json = JSON.stringify({ to, ...request });
    socket.write(`${Buffer.byteLength(json)}:${json}`);
    return replyFrom(to);
  };
  try {
    await replyFrom("root");
    const { addonsActor = "" } = await ask("root", { type: "getRoot" });
    for (const addonPath of paths) await ask(addonsActor, { type: "installTemporaryAddon", addonPath });
  } finally {
    socket.destroy();
  }
}
