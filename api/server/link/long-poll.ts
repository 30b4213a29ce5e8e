import { type Context, Hono } from "hono";
import * as z from "zod";
import { atMost } from "../../contract/at-most.ts";
import { PillionError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import { randomSecret } from "../../contract/link/proof.ts";
import { readBody } from "../read-body.ts";
import type { Channel } from "./browser.ts";
import type { Peer } from "./peers.ts";

const parts = z.array(z.string());

/** One long-polling connection: what waits to be fetched, and the poll that waits for it. */
class Mailbox implements Channel {
  readonly transport = "long-poll";
  readonly peer: Peer;
  private messages: string[] = [];
  private wake: (() => void) | undefined;
  private closed = false;
  private absence = setTimeout(() => this.abandon(), limits.proofMs);

  constructor(
    accept: (channel: Channel) => Peer,
    private readonly forget: () => void,
  ) {
    this.peer = accept(this);
  }

  send(text: string): void {
    this.messages.push(text);
    this.wake?.();
  }

  /** Its last words, such as a refusal, can still be fetched. */
  close(): void {
    this.closed = true;
    if (this.messages.length === 0) this.forget();
    this.wake?.();
  }

  async poll(signal: AbortSignal): Promise<string[]> {
    clearTimeout(this.absence);
    this.wake?.();
    if (this.messages.length === 0 && !this.closed) {
      const woken = new Promise<void>((resolve) => {
        this.wake = resolve;
        signal.addEventListener("abort", () => resolve());
      });
      await atMost(limits.heartbeatMs, woken);
    }
    if (signal.aborted || this.closed) this.abandon();
    else this.absence = setTimeout(() => this.abandon(), limits.proofMs);
    return this.messages.splice(0);
  }

  private abandon(): void {
    this.forget();
    this.peer.drop();
  }
}

export function longPollRoutes(accept: (channel: Channel, c: Context) => Peer): Hono {
  const mailboxes = new Map<string, Mailbox>();
  const mailboxOf = (c: Context): Mailbox => {
    const mailbox = mailboxes.get(c.req.header("pillion-link") ?? "");
    if (mailbox) return mailbox;
    throw new PillionError("unauthorized", "There is no such link.", "Open a new one.");
  };
  return new Hono()
    .post("/open", (c) => {
      const id = randomSecret();
      mailboxes.set(
        id,
        new Mailbox(
          (channel) => accept(channel, c),
          () => mailboxes.delete(id),
        ),
      );
      return c.json({ id });
    })
    .post("/poll", async (c) => {
      const mailbox = mailboxOf(c);
      await readBody(c.req, limits.proofChars);
      return c.json(await mailbox.poll(c.req.raw.signal));
    })
    .post("/send", async (c) => {
      const { peer } = mailboxOf(c);
      try {
        const text = await readBody(c.req, peer.isProven() ? limits.requestBytes : 2 * limits.proofChars);
        for (const part of parts.parse(JSON.parse(text))) peer.receive(part);
      } catch (error) {
        peer.drop();
        throw error instanceof PillionError
          ? error
          : new PillionError("invalid_request", "That is no list of messages.", "Open a new link.");
      }
      return c.json({});
    });
}
