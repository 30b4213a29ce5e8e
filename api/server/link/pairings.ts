import { EventEmitter } from "node:events";
import { join } from "node:path";
import * as z from "zod";
import { PillionError } from "../../contract/errors.ts";
import { randomId, randomSecret } from "../../contract/link/proof.ts";
import { damaged, readJson } from "../../home/files.ts";
import { isPairingWindowOpen } from "../../home/pairing-window.ts";
import { RevocableList } from "../../home/revocations.ts";

const pairing = z.object({ id: z.string(), name: z.string(), key: z.string().min(64), pairedAt: z.string() });
const pairingsFile = z.object({ format: z.literal(1), pairings: z.array(pairing) });

export type Pairing = z.infer<typeof pairing>;

/** The browsers that may connect. A launched browser's pairing lives in memory, and ends with the bridge. */
export class Pairings extends EventEmitter<{ revoked: [Pairing] }> {
  /** What a launched browser pairs with, until it has. */
  launchSecret: string | undefined;
  private readonly stored: RevocableList<Pairing>;
  private launched: Pairing[] = [];

  constructor(
    private readonly home: string,
    private readonly announce: (line: string) => void,
  ) {
    super();
    const path = join(home, "pairings.json");
    const found = readJson(path);
    const parsed = pairingsFile.safeParse(found === undefined ? { format: 1, pairings: [] } : found);
    if (!parsed.success) throw damaged(path, "it is not a list of pairings of format 1.");
    this.stored = new RevocableList(path, "pairings", parsed.data.pairings);
  }

  all(): Pairing[] {
    return [...this.stored.entries, ...this.launched];
  }

  find(id: string | undefined): Pairing | undefined {
    return this.all().find((known) => known.id === id);
  }

  isLaunched(id: string): boolean {
    return this.launched.some((known) => known.id === id);
  }

  isWindowOpen(): boolean {
    return isPairingWindowOpen(this.home);
  }

  add(name: string, through: "token" | "launch"): Pairing {
    const added = { id: `p${randomId(7)}`, name, key: randomSecret(), pairedAt: new Date().toISOString() };
    if (through === "launch") {
      this.launchSecret = undefined;
      this.launched.push(added);
    } else {
      this.stored.add(added);
      this.announce(`Paired with ${name}. If that was not you: pillion pairings revoke ${added.id}`);
    }
    return added;
  }

  revoke(id: string): void {
    const revoked = this.find(id);
    if (!revoked) throw new PillionError("not_found", `There is no pairing "${id}".`, "`pillion pairings` lists them.");
    try {
      if (!this.isLaunched(id)) this.stored.revoke(id);
    } finally {
      this.launched = this.launched.filter((known) => known !== revoked);
      this.emit("revoked", revoked);
    }
    this.announce(`Revoked pairing ${id} (${revoked.name}).`);
  }
}
