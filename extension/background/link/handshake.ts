import { limits } from "../../../api/contract/limits.ts";
import type { Handshake, Hello, Refusal, Welcome } from "../../../api/contract/link/messages.ts";
import { prover, randomSecret } from "../../../api/contract/link/proof.ts";
import { linkVersion } from "../../../api/contract/version.ts";
import { openLongPoll } from "./long-poll.ts";
import { type Channel, openSocket } from "./socket.ts";

export interface Credential {
  kind: Hello["secret"];
  secret: string;
  pairing?: string;
}

/** A refusal is unproven, since anyone can send one. It is shown to the user, and changes nothing that is stored. */
export type Problem = Exclude<Refusal, "version"> | "no_bridge" | "not_a_bridge" | "update_extension" | "update_bridge";

export interface Connection {
  channel: Channel;
  welcome: Welcome;
}

/** Dials the port and goes through the handshake. The secret itself is never sent. */
export async function connect(port: number, credential: Credential, name: string): Promise<Connection | Problem> {
  const address = `127.0.0.1:${port}`;
  // Firefox delays a WebSocket by up to a minute after failed ones, so only one that can succeed is tried.
  const probe = {
    mode: "no-cors",
    credentials: "omit",
    cache: "no-store",
    signal: AbortSignal.timeout(limits.proofMs),
  } as const;
  if (!(await fetch(`http://${address}/health`, probe).catch(() => undefined))) return "no_bridge";
  const channel = (await openSocket(address).catch(() => undefined)) ?? (await openLongPoll(address));
  if (!channel) return "not_a_bridge";
  const timer = setTimeout(channel.close, limits.proofMs);
  const outcome = await handshake(channel, address, credential, name).catch((): Problem => "not_a_bridge");
  clearTimeout(timer);
  if (typeof outcome !== "string") return { channel, welcome: outcome };
  channel.close();
  return outcome;
}

async function handshake(
  channel: Channel,
  address: string,
  credential: Credential,
  name: string,
): Promise<Welcome | Problem> {
  const exchange = async (message: object): Promise<Handshake> => {
    const answer = new Promise<string>((resolve) => {
      channel.onMessage = resolve;
    });
    channel.send(JSON.stringify(message));
    return JSON.parse((await Promise.race([answer, channel.closed])) ?? "");
  };
  const { kind, secret, pairing } = credential;
  const browserNonce = randomSecret();
  const hello: Hello = { type: "hello", link: linkVersion, nonce: browserNonce, secret: kind, pairing, name };
  const challenge = await exchange(hello);
  if (challenge.type !== "challenge" || !/^[0-9a-f]{64}$/.test(challenge.nonce)) return problemIn(challenge);
  const proofs = await prover({ secret, browserNonce, bridgeNonce: challenge.nonce, address });
  const answer = await exchange({ type: "proof", proof: await proofs.prove("browser") });
  if (answer.type !== "welcome" || !(await proofs.verify("bridge", answer.proof))) return problemIn(answer);
  return (await proofs.unseal(answer.sealed)) as Welcome;
}

function problemIn(message: Handshake): Problem {
  if (message.type !== "refused") return "not_a_bridge";
  if (message.reason === "version") return message.link > linkVersion ? "update_extension" : "update_bridge";
  return ["bad_proof", "window_closed", "not_local", "storage"].includes(message.reason)
    ? message.reason
    : "not_a_bridge";
}
