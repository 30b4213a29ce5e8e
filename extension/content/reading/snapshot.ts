import { shorten } from "../../../api/contract/paging.ts";
import { focusedElement } from "../acting/targets.ts";
import { contentOrigin, frameIdOf } from "../dom/child-frames.ts";
import { Names } from "../dom/names.ts";
import { giveRefs, refOf } from "../dom/refs.ts";
import { roleOf } from "../dom/roles.ts";
import { statesOf } from "../dom/states.ts";
import type { ContentCalls, Turn } from "../protocol.ts";
import { isControl, type TreeNode, treeOf } from "./tree.ts";

/** These get a ref too, to scope a snapshot or a screenshot with. */
const landmarks =
  /^(navigation|main|complementary|banner|contentinfo|form|search|dialog|alertdialog|region|table|grid|iframe|img|canvas|tabpanel)$/;
/** These stay in an interactive snapshot, since they say where its controls are. */
const framing = /^(dialog|alertdialog|iframe)$/;

const headOf = ({ role, name }: Pick<TreeNode, "role" | "name">): string =>
  name ? `${role} ${JSON.stringify(name)}` : role;

export async function snapshot(
  { root, interactive, boxes, origin }: Omit<ContentCalls["snapshot"][0], "scope"> & { root: Element },
  turn: Turn,
): Promise<ContentCalls["snapshot"][1]> {
  const rows: { line: string; element?: Element }[] = [];
  const frames: ContentCalls["snapshot"][1]["frames"] = [];
  const focused = focusedElement();
  const write = (nodes: TreeNode[], indent: string): void => {
    for (const node of nodes) {
      const { role, name, element, children } = node;
      const control = isControl(node);
      if (role === "text") {
        if (!interactive) rows.push({ line: indent + JSON.stringify(name) });
      } else if (interactive && !control && !framing.test(role)) write(children, indent);
      else {
        const referable = control || landmarks.test(role);
        // With its text left out, a control that is named by nothing else would be blank.
        const shown =
          interactive && control && !name && children.length > 0 ? shorten(new Names().of(element, role), 80) : name;
        const states =
          control || role === "heading" || /meter|progress/.test(role) ? statesOf(element, role, focused) : "";
        rows.push({ line: indent + headOf({ role, name: shown }) + states, ...(referable && { element }) });
        if (role === "iframe") {
          const { x, y } = contentOrigin(element);
          frames.push({ row: rows.length - 1, id: frameIdOf(element), origin: { x: origin.x + x, y: origin.y + y } });
        }
        write(children, `${indent}  `);
      }
    }
  };
  write(treeOf(root), "");
  await giveRefs(
    rows.flatMap(({ element }) => element ?? []),
    turn,
  );
  const boxOf = (element: Element): string => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return ` [${[origin.x + x, origin.y + y, width, height].map(Math.round)}]`;
  };
  const text = rows
    .map(({ line, element }) => (element ? `${line} @${refOf(element, turn)}${boxes ? boxOf(element) : ""}` : line))
    .join("\n");
  return { text, frames, url: location.href, title: document.title, loading: document.readyState === "loading" };
}

/** Elements as a snapshot would show them, for answers and errors. */
export async function describe(elements: Element[], turn: Turn): Promise<string[]> {
  const names = new Names();
  const heads = elements.map((element) => {
    const role = roleOf(element);
    const name = names.of(element, role || "clickable");
    return headOf({ role: role || element.localName, name: shorten(name, 80) });
  });
  await giveRefs(elements, turn);
  return elements.map((element, index) => `${heads[index]} @${refOf(element, turn)}`);
}
