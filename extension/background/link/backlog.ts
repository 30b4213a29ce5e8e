import { limits, waits } from "../../../api/contract/limits.ts";
import type { FromBridge, GrantChange, Overview, Visit } from "../../../api/contract/link/messages.ts";
import type { Grants } from "../grants/grants.ts";
import { loadStored, store } from "../grants/storage.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { Signal } from "../lifetime/signal.ts";
import { connect, type Problem } from "./handshake.ts";

interface Address {
  port: number;
  pairing: { id: string; key: string };
}

interface Kept {
  /** The ids of tokens that the user has revoked, until the bridge shows that they are gone. */
  revoke: string[];
  changes: GrantChange[];
  /** Pairings that the user has ended, and what was still to be told over each. */
  unpaired: (Address & Pick<Kept, "revoke" | "changes">)[];
  overview?: (Overview & { at: number }) | undefined;
}

type Visited = Extract<FromBridge, { type: "visited" }>;

/** A visit is a single message, so it carries only so many. */
const changesPerVisit = 100;

/** What the bridge has yet to be told, and the last that it told the popup. Both outlast the browser. */
export class Backlog {
  readonly changed = new Signal();
  readonly loaded: Promise<void>;
  now: Readonly<Kept> = { revoke: [], changes: [], unpaired: [] };
  private readonly visits = new OneAtATime();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly grants: Grants,
    private readonly browserName: () => string,
  ) {
    this.loaded = loadStored<Kept>("backlog").then((kept) => {
      this.now = kept ?? this.now;
      this.changed.emit();
    });
  }

  /** Whether something waits that is worth trying again and again. Lines for the activity log wait for the next link. */
  get isUrgent(): boolean {
    return this.now.revoke.length + this.now.unpaired.length > 0;
  }

  async edit(change: (kept: Kept) => Partial<Kept>): Promise<void> {
    await this.loaded;
    this.now = { ...this.now, ...change(this.now) };
    this.changed.emit();
    await store("backlog", this.now);
  }

  addChange(change: GrantChange): Promise<void> {
    return this.edit(({ changes }) => ({ changes: [...changes, change].slice(-limits.activity) }));
  }

  keepOverview({ tokens, activity, storedCaptures = 0, activityUnsaved }: Overview): Promise<void> {
    return this.edit(({ revoke }) => ({
      overview: { tokens, activity, storedCaptures, activityUnsaved, at: Date.now() },
      revoke: revoke.filter((id) => tokens.some((token) => token.id === id)),
    }));
  }

  /** Forgets a bridge. Given its address, that bridge is still to be told. */
  unpair(address: Address | undefined): Promise<void> {
    return this.edit(({ revoke, changes, unpaired }) => ({
      ...{ revoke: [], changes: [], overview: undefined },
      unpaired: address ? [...unpaired, { ...address, revoke, changes: changes.slice(-changesPerVisit) }] : unpaired,
    }));
  }

  /** Tells bridges what waits for them, without joining, so that no agent gets anything. `look` goes even if nothing does. */
  deliver(look = false): Promise<void> {
    return this.visits.run(async () => {
      await this.loaded;
      clearTimeout(this.timer);
      for (const ended of this.now.unpaired) {
        const answer = await this.visit(ended, { revoke: ended.revoke, changes: ended.changes, unpair: true });
        // Anyone can claim not to know the pairing, so that claim must not lose a revocation.
        const isDone = typeof answer === "string" ? answer === "bad_proof" && ended.revoke.length === 0 : !answer.error;
        if (isDone) await this.edit(({ unpaired }) => ({ unpaired: unpaired.filter((each) => each !== ended) }));
      }
      await this.visitWhileOff(look);
      const { on } = this.grants.settings;
      if (this.now.unpaired.length > 0 || (!on && this.isUrgent))
        this.timer = setTimeout(() => this.deliver(), waits.refusedRedialMs);
    });
  }

  private async visitWhileOff(look: boolean): Promise<void> {
    const { on, port, pairing } = this.grants.settings;
    const { revoke } = this.now;
    const changes = this.now.changes.slice(0, changesPerVisit);
    if (on || !pairing || !(look || revoke.length + changes.length > 0)) return;
    const answer = await this.visit({ port, pairing }, { revoke, changes });
    if (typeof answer === "string" || this.grants.settings.pairing !== pairing) return;
    await this.edit((kept) => ({ changes: kept.changes.filter((change) => !changes.includes(change)) }));
    if (!answer.error) await this.keepOverview(answer);
    if (changes.length === changesPerVisit) await this.visitWhileOff(false);
  }

  private async visit({ port, pairing }: Address, visit: Omit<Visit, "type">): Promise<Visited | Problem> {
    const credential = { kind: "pairing", secret: pairing.key, pairing: pairing.id } as const;
    const connection = await connect(port, credential, this.browserName());
    if (typeof connection === "string") return connection;
    const { channel } = connection;
    const timer = setTimeout(channel.close, limits.proofMs);
    const { promise: answered, resolve } = Promise.withResolvers<Visited>();
    channel.onMessage = (text) => resolve(JSON.parse(text));
    channel.send(JSON.stringify({ type: "visit", ...visit } satisfies Visit));
    const answer = await Promise.race([answered, channel.closed]);
    clearTimeout(timer);
    channel.close();
    return answer?.type === "visited" ? answer : "no_bridge";
  }
}
