import { contentOrigin, frameIdOf } from "../dom/child-frames.ts";
import { roleAndName } from "../dom/describe.ts";
import { focusedElement } from "../dom/hit-test.ts";
import { Names } from "../dom/names.ts";
import { giveRefs, refOf, requireElement } from "../dom/refs.ts";
import { shortenShown } from "../dom/secret-fields.ts";
import { statesOf } from "../dom/states.ts";
import type { ContentCalls, RunningCall } from "../protocol.ts";
import { isControl, type TreeNode, treeOf } from "./tree.ts";

/** These get a ref too, to scope a snapshot or a screenshot with. */
const landmarks =
  /^(navigation|main|complementary|banner|contentinfo|form|search|dialog|alertdialog|region|table|grid|iframe|img|canvas|tabpanel)$/;
/** These stay in an interactive snapshot, since they say where its controls are. */
const framing = /^(dialog|alertdialog|iframe)$/;

export async function snapshot(
  { scope, interactive, boxes, origin }: ContentCalls["snapshot"][0],
  call: RunningCall,
): Promise<ContentCalls["snapshot"][1]> {
  const root = scope ? requireElement(scope, call) : document.documentElement;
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
          interactive && control && !name && children.length > 0
            ? shortenShown(new Names().of(element, role), 80)
            : name;
        const states =
          control || role === "heading" || /meter|progress/.test(role) ? statesOf(element, role, focused) : "";
        rows.push({ line: indent + roleAndName(role, shown) + states, ...(referable && { element }) });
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
    call,
  );
  const boxOf = (element: Element): string => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return ` [${[origin.x + x, origin.y + y, width, height].map(Math.round)}]`;
  };
  const text = rows
    .map(({ line, element }) => (element ? `${line} @${refOf(element, call)}${boxes ? boxOf(element) : ""}` : line))
    .join("\n");
  return { text, frames, url: location.href, title: document.title, loading: document.readyState === "loading" };
}
