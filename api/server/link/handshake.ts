import { messageOf } from "../../contract/errors.ts";
import { greeting, type Handshake, hello, proof, type Refusal, type Welcome } from "../../contract/link/messages.ts";
import { prover, randomSecret } from "../../contract/link/proof.ts";
import { linkVersion } from "../../contract/version.ts";
import type { Bridge } from "../bridge.ts";
import type { Pairing } from "./pairings.ts";

export interface Applicant {
  /** It dialled a loopback name, not an `--allow-host`. */
  local: boolean;
  next(): Promise<unknown>;
  send(message: Handshake): void;
}

const advised = new Set<string>();

/** The handshake. The browser proves its secret first, so a stranger gets nothing but a nonce. */
export async function admit(applicant: Applicant, bridge: Bridge): Promise<Pairing | undefined> {
  const refuse = (reason: Refusal): undefined => void applicant.send({ type: "refused", reason, link: linkVersion });
  const opening = await applicant.next();
  const { link } = greeting.parse(opening);
  if (link !== linkVersion) {
    const advice = link < linkVersion ? "Update the extension: see `pillion extension`" : "Update the bridge";
    // Such an extension keeps dialling.
    if (!advised.has(advice))
      bridge.announce(`An extension speaks link version ${link} and this bridge speaks ${linkVersion}. ${advice}.`);
    advised.add(advice);
    return refuse("version");
  }

  const claim = hello.parse(opening);
  const bridgeNonce = randomSecret();
  applicant.send({ type: "challenge", nonce: bridgeNonce });
  const answer = proof.parse(await applicant.next());

  const { pairings } = bridge;
  const claimedSecret = (): string | undefined =>
    ({ token: bridge.token, launch: pairings.launchSecret, pairing: pairings.find(claim.pairing)?.key })[claim.secret];
  const secret = claimedSecret() ?? randomSecret();
  const meeting = await prover({ secret, browserNonce: claim.nonce, bridgeNonce, address: bridge.address });
  // Looked up again, because a launch secret may have been used, or a pairing revoked, during the wait.
  if (!(await meeting.verify("browser", answer.proof)) || claimedSecret() !== secret) return refuse("bad_proof");

  let pairing = pairings.find(claim.pairing);
  const welcome: Welcome = { token: bridge.token, hosts: bridge.allowHosts, walletOrigins: bridge.wallet?.origins };
  if (claim.secret !== "pairing") {
    if (!applicant.local) return refuse("not_local");
    try {
      if (claim.secret === "token" && !pairings.isWindowOpen()) {
        bridge.announce(
          `${claim.name} had the token but came too late to pair. If that was you, run \`pillion pair\`.`,
        );
        return refuse("window_closed");
      }
      pairing = pairings.add(claim.name, claim.secret);
    } catch (error) {
      bridge.announce(messageOf(error));
      return refuse("storage");
    }
    welcome.pairing = { id: pairing.id, key: pairing.key };
  }
  applicant.send({ type: "welcome", proof: await meeting.prove("bridge"), sealed: await meeting.seal(welcome) });
  return pairing;
}
