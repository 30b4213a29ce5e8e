import { limits, waits } from "../../../api/contract/limits.ts";
import type { FromBridge, FromBrowser, Overview, Ready, Welcome } from "../../../api/contract/link/messages.ts";
import { split } from "../../../api/contract/link/parts.ts";
import type { FromWallet } from "../../../api/contract/link/wallet.ts";
import type { Uplink } from "../captures/outbox.ts";
import type { Grants } from "../grants/grants.ts";
import { Signal } from "../lifetime/signal.ts";
import { type Connection, type Credential, connect, type Problem } from "./handshake.ts";
import type { Wire } from "./socket.ts";

export interface Introduction {
  name: string;
  ready(): Ready;
}

/** Keeps a proven connection to the bridge while the switch is on, and none while it is off. */
export class Link implements Uplink {
  readonly changed = new Signal();
  readonly called = new Signal<[call: Extract<FromBridge, { type: "call" }>, reply: (answer: FromBrowser) => void]>();
  /** Whether the bridge has other browsers too. */
  readonly company = new Signal<[others: boolean]>();
  readonly cancelled = new Signal<[id: number]>();
  /** The bridge's tokens and activity, which it sends while a popup is open. */
  overview: Overview = { tokens: [], activity: [] };
  readonly welcomed = new Signal<[welcome: Welcome]>();
  readonly wallet = new Signal<[message: FromWallet]>();
  readonly dropped = new Signal();
  /** This session's token, while connected. It is never stored. */
  token: string | undefined;
  problem: Problem | undefined;
  private wire: Wire | undefined;
  /** Raised to make every attempt under way give up. */
  private attempt = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly grants: Grants,
    private readonly introduction: Introduction,
  ) {}

  get connected(): boolean {
    return this.wire !== undefined;
  }

  send(message: FromBrowser | Ready): void {
    for (const part of split(JSON.stringify(message))) this.wire?.send(part);
  }

  backlog(): number {
    return this.wire?.backlog() ?? 0;
  }

  /** Drops any connection, and dials again if the switch is on. */
  restart(farewell?: "switched_off" | "unpaired"): void {
    if (farewell) this.send({ type: "bye", reason: farewell });
    this.hangUp();
    this.problem = undefined;
    this.changed.emit();
    void this.dial();
  }

  /** Gives the problem, or nothing once paired. A failed attempt leaves an earlier pairing as it was. */
  async pair(port: number, credential: Credential): Promise<Problem | undefined> {
    const meeting = await connect(port, credential, this.introduction.name);
    if (typeof meeting === "string") return meeting;
    try {
      await this.grants.update({ port, pairing: meeting.welcome.pairing, on: true });
    } finally {
      this.hangUp();
      this.serve(meeting);
    }
    return undefined;
  }

  async unpair(): Promise<void> {
    this.send({ type: "bye", reason: "unpaired" });
    this.hangUp();
    await Promise.all([
      this.grants.update({ pairing: null, on: false, level: "read", reach: "shared" }),
      this.grants.unshare(...this.grants.shared.keys()),
    ]);
  }

  private async dial(): Promise<void> {
    const { on, pairing, port } = this.grants.settings;
    if (!on || !pairing) return;
    const attempt = this.attempt;
    const meeting = await connect(
      port,
      { kind: "pairing", secret: pairing.key, pairing: pairing.id },
      this.introduction.name,
    );
    if (attempt !== this.attempt) {
      if (typeof meeting !== "string") meeting.wire.close();
    } else if (typeof meeting === "string") {
      this.problem = meeting;
      this.changed.emit();
      this.timer = setTimeout(() => this.dial(), meeting === "no_bridge" ? waits.redialMs : waits.refusedRedialMs);
    } else this.serve(meeting);
  }

  private serve({ wire, welcome }: Connection): void {
    this.wire = wire;
    this.token = welcome.token;
    this.problem = undefined;
    this.grants.setBridgeHosts(welcome.hosts);
    let heard = true;
    const heartbeat = setInterval(() => {
      if (!heard) return wire.close();
      heard = false;
      this.send({ type: "ping" });
    }, limits.heartbeatMs);
    wire.onMessage = (text) => {
      heard = true;
      const message: FromBridge = JSON.parse(text);
      // Call numbers start again on each connection, so a late answer must not go to the next one.
      if (message.type === "call") this.called.emit(message, (answer) => this.wire === wire && this.send(answer));
      else if (message.type === "wallet") this.wallet.emit(message.message);
      else if (message.type === "cancel") this.cancelled.emit(message.id);
      else if (message.type === "overview") {
        this.overview = message;
        this.changed.emit();
      } else if (message.type === "company") this.company.emit(message.others);
      else if (message.type === "revoked") void this.unpair();
    };
    void wire.closed.then(() => {
      clearInterval(heartbeat);
      if (this.wire !== wire) return;
      this.hangUp();
      this.timer = setTimeout(() => this.dial(), waits.redialMs / 4);
    });
    this.send(this.introduction.ready());
    this.welcomed.emit(welcome);
    this.changed.emit();
  }

  private hangUp(): void {
    this.attempt++;
    clearTimeout(this.timer);
    const { wire } = this;
    if (!wire) return;
    this.wire = undefined;
    this.token = undefined;
    this.overview = { tokens: [], activity: [] };
    wire.close();
    this.dropped.emit();
    this.changed.emit();
  }
}
