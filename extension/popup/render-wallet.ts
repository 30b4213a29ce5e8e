import { waits } from "../../api/contract/limits.ts";
import { printable } from "../../api/contract/terminal-text.ts";
import { walletFacts } from "../../api/contract/wallet-text.ts";
import { byId, setText, show } from "./dom.ts";
import type { PopupState, Send } from "./protocol.ts";

let shownId: string | undefined;
let arming: ReturnType<typeof setTimeout> | undefined;

/** The oldest signing request, whole. */
export function renderWallet({ walletRequests }: PopupState, send: Send): void {
  const [request, ...others] = walletRequests;
  show("wallet", request !== undefined);
  setText("wallet-more", others.length > 0 ? `${others.length} more waiting` : "");
  if (request?.id === shownId) return;
  shownId = request?.id;
  clearTimeout(arming);
  byId("wallet-approve").disabled = true;
  if (!request) return;
  const { title, facts } = walletFacts(request);
  const cell = (tag: string, text: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent: printable(text) });
  setText("wallet-title", `${title}?`);
  byId("wallet-facts").replaceChildren(...facts.flatMap(([name, value]) => [cell("dt", name), cell("dd", value)]));
  for (const [id, approve] of [
    ["wallet-approve", true],
    ["wallet-reject", false],
  ] as const) {
    byId(id).onclick = () => send({ do: "sign", id: request.id, approve });
    byId(id).dataset.key = `${id} ${request.id}`;
  }
  arming = setTimeout(() => (byId("wallet-approve").disabled = false), waits.armMs);
}
