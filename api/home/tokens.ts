import { createHash } from "node:crypto";
import { join } from "node:path";
import { PillionError } from "../contract/errors.ts";
import type { Level } from "../contract/fields.ts";
import { limits } from "../contract/limits.ts";
import { randomId, randomSecret } from "../contract/link/proof.ts";
import type { TokenInfo } from "../contract/operations/agents.ts";
import { damaged, readJson } from "./files.ts";
import { RevocableList } from "./revocations.ts";

type Stored = TokenInfo & { hash: string };

const dayMs = 86_400_000;
const hashOf = (token: string): string => createHash("sha256").update(token).digest("hex");
const infoOf = ({ hash: _, ...info }: Stored): TokenInfo => info;

export const isNamedToken = (token: string): boolean => token.startsWith("pil_");

function isStored(entry: Partial<Stored> | null): boolean {
  const { id, name, scope, hash, createdAt, expiresAt } = entry ?? {};
  const expiryReads =
    expiresAt === undefined || (typeof expiresAt === "string" && !Number.isNaN(Date.parse(expiresAt)));
  return (
    [id, name, hash, createdAt].every((text) => typeof text === "string") &&
    (scope === "read" || scope === "control") &&
    expiryReads
  );
}

/** The named tokens, of which only hashes are kept. */
export class TokenFile {
  private readonly list: RevocableList<Stored>;

  constructor(home: string) {
    const path = join(home, "tokens.json");
    const found = readJson(path) as { format?: number; tokens?: Stored[] } | null | undefined;
    if (found !== undefined && !(found?.format === 1 && Array.isArray(found.tokens) && found.tokens.every(isStored))) {
      throw damaged(path, "it is not a list of tokens of format 1.");
    }
    this.list = new RevocableList(path, "tokens", found?.tokens ?? []);
  }

  all(): TokenInfo[] {
    return this.list.entries.map(infoOf);
  }

  /** Hashes are compared, so how long that takes says nothing of a token. */
  find(token: string): TokenInfo | undefined {
    const hash = hashOf(token);
    const found = this.list.entries.find((each) => each.hash === hash);
    return found && infoOf(found);
  }

  create(name: string, scope: Level, expiresInDays?: number): TokenInfo & { token: string } {
    if (this.list.entries.length >= limits.tokens)
      throw new PillionError("too_large", `There are ${limits.tokens} tokens already.`, "Revoke some.");
    const token = `pil_${randomSecret()}`;
    const expiresAt =
      expiresInDays === undefined ? undefined : new Date(Date.now() + expiresInDays * dayMs).toISOString();
    const info = { id: `t${randomId(7)}`, name, scope, createdAt: new Date().toISOString(), expiresAt };
    this.list.add({ ...info, hash: hashOf(token) });
    return { ...info, token };
  }

  revoke(id: string): void {
    if (!this.list.entries.some((each) => each.id === id))
      throw new PillionError("not_found", `There is no token "${id}".`, "`pillion tokens` lists them.");
    this.list.revoke(id);
  }
}
