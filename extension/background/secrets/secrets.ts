import { waits } from "../../../api/contract/limits.ts";
import type { KnownSecrets } from "../../../api/contract/redaction/known-secrets.ts";
import { redact, redactProse } from "../../../api/contract/redaction/redact.ts";
import { parseUrl } from "../../../api/contract/sites.ts";
import { byteString } from "../../rules/bytes.ts";
import type { OpenDocument } from "../documents/document-port.ts";
import type { Documents } from "../documents/documents.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import type { Link } from "../link/link.ts";
import type { Tabs } from "../tabs/tabs.ts";
import { CookieWatch, type SecretsPlatform } from "./cookies.ts";
import { type Scope, SecretMemory } from "./memory.ts";

interface Parts {
  platform: SecretsPlatform;
  grants: Grants;
  link: Link;
  tabs: Tabs;
  documents: Documents;
}

/** Learns the secrets of the documents in use, and keeps them until the switch goes off or the browser quits. */
export class Secrets {
  private readonly cookies: CookieWatch;
  /** The host that each tab's field names were learnt on. */
  private readonly hosts = new Map<number, string | undefined>();

  private constructor(
    private readonly parts: Parts,
    private memory: SecretMemory,
  ) {
    const { platform, grants, link, tabs, documents } = parts;
    this.cookies = new CookieWatch(platform, (pair) => this.memory.addCookie(pair));
    documents.opened.on((doc) => this.watch(doc));
    documents.dialogs.redact = (tabId, message) => redactProse(message, this.known(tabId));
    tabs.closed.on((tabId) => {
      this.hosts.delete(tabId);
      this.memory.forgetNames(tabId);
    });
    // Only once the link is down, since an answer may still be on its way out.
    const forgetIfOff = (): void => {
      if (grants.settings.on || link.connected) return;
      this.cookies.stop();
      this.memory = new SecretMemory();
      void chrome.storage.session.remove("secrets");
    };
    grants.changed.on(forgetIfOff);
    link.dropped.on(forgetIfOff);
  }

  /** A password may still be in a tab's address after the browser has restarted the extension's worker. */
  static async load(parts: Parts): Promise<Secrets> {
    const { secrets } = await chrome.storage.session.get<{ secrets?: string[] }>("secrets");
    return new Secrets(parts, new SecretMemory(secrets));
  }

  known(tabId: number, scope?: Scope): KnownSecrets {
    return this.memory.known(tabId, scope);
  }

  /** After a quiet time, reads the tab's cookies while the call runs, so that its answer need not wait for them. */
  prepare({ tabId }: Call): void {
    if (!this.cookies.listening) for (const doc of this.parts.documents.openIn(tabId)) void this.followCookies(doc);
  }

  /** The secrets for a call's answer. A document reports its fields before it answers, so only cookies are awaited. */
  async knownTo({ tabId }: Call, scope?: Scope): Promise<KnownSecrets> {
    await Promise.all(this.parts.documents.openIn(tabId).map((doc) => this.followCookies(doc)));
    return this.known(tabId, scope);
  }

  /** Learns the password of an HTTP sign-in, which is in no field, and the form that the Basic scheme sends it in. */
  learnSignIn(username: string, password: string): void {
    const basic = btoa(byteString(new TextEncoder().encode(`${username}:${password}`)));
    for (const value of [password, basic]) if (value) this.memory.addValue(value);
    this.store();
  }

  learnHeaders(lines: readonly string[] | undefined): void {
    this.memory.addHeaders(lines);
  }

  /**
   * Resolves once every secret that the tab's events so far could hold is known. Events come by other ways than the
   * fields' reports, and may overtake them. A page that is busy or showing a dialog has already reported what was typed.
   */
  async catchUp(tabId: number): Promise<void> {
    const { documents } = this.parts;
    await documents.hearFrom(tabId, waits.secretFieldsMs);
    await Promise.all(documents.openIn(tabId).map((doc) => this.followCookies(doc, true)));
  }

  private store(): void {
    void chrome.storage.session.set({ secrets: this.memory.values });
  }

  private async followCookies({ tabId, places }: OpenDocument, again = false): Promise<void> {
    await this.cookies.follow(tabId, places.at(-1) ?? "", again);
  }

  private watch(doc: OpenDocument): void {
    const { tabId } = doc;
    const host = parseUrl(doc.places[0] ?? "")?.hostname;
    if (this.hosts.get(tabId) !== host) this.memory.forgetNames(tabId);
    this.hosts.set(tabId, host);
    const learn = (): void => {
      if (!doc.fields || !this.parts.link.connected) return;
      this.memory.fieldsHold(doc, tabId, doc.fields);
      this.store();
    };
    learn();
    doc.fieldsChanged.on(learn);
    doc.askedToShow.on(async (texts, reply) => {
      await this.followCookies(doc);
      reply(texts.map((text) => redact(text, this.known(tabId))));
    });
    doc.gone.catch(() => this.memory.documentGone(doc));
    // Begun now, so that it is over by the time that the document answers.
    void this.followCookies(doc);
  }
}
