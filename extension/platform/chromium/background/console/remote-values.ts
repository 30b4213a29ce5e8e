import type { Protocol } from "devtools-protocol";
import { limits } from "../../../../../api/contract/limits.ts";
import { type Description, describeValue } from "../../../../page/describe-value.ts";
import { errorStack } from "../../../../page/error-stack.ts";
import { asArgument, type ConsoleArgument } from "../../../../rules/console-text.ts";
import { withMargin } from "../../../../rules/margin.ts";
import type { Session } from "../debugger/session.ts";

const describer = `function(){return(${describeValue})(this,${withMargin(limits.consoleChars) + 1},${limits.valueDepth})}`;
const stackReader = `function(){return(${errorStack})(this,${describeValue},${withMargin(limits.consoleChars)},${limits.errorCauses})}`;
// The browser shortens longer strings in a preview.
const previewChars = 100;

type Property = Protocol.Runtime.PropertyPreview;

const isWhole = ({ type, subtype, value = "" }: Property): boolean =>
  type === "boolean" ||
  subtype === "null" ||
  (type === "string" ? value.length < previewChars : type === "number" && Number.isFinite(Number(value)));

function previewText({ subtype, properties, overflow }: Protocol.Runtime.ObjectPreview): string {
  const show = (property: Property): string =>
    (subtype === "array" ? "" : `${JSON.stringify(property.name)}:`) +
    (property.type === "string"
      ? JSON.stringify(property.value)
      : isWhole(property)
        ? property.value
        : `"[${property.value}]"`);
  const members = [...properties.map(show), ...(overflow ? ["…"] : [])].join(",");
  return subtype === "array" ? `[${members}]` : `{${members}}`;
}

/** A logged value as text. A preview shows it as it was when logged, so that is used wherever it holds everything. */
export async function describeRemote(value: Protocol.Runtime.RemoteObject, session: Session): Promise<ConsoleArgument> {
  const { type, subtype, objectId, preview, description = String(value.value) } = value;
  if (!objectId || type === "symbol") return { text: description, isString: type === "string" };
  const known = (text: string): ConsoleArgument => ({ text, isString: false });
  if (subtype === "error") return known(description.split(/\n +at /)[0] as string);
  const plain = value.className === "Object" || value.className === "Array" ? preview : undefined;
  if (plain && !plain.overflow && plain.properties.every(isWhole)) return known(previewText(plain));
  const answer = await session
    .send("Runtime.callFunctionOn", { objectId, functionDeclaration: describer, returnByValue: true, silent: true })
    .catch(() => undefined);
  try {
    return asArgument(answer?.result.value as Description, JSON.parse);
  } catch {
    return known(`${plain ? previewText(plain) : description} [only a preview]`);
  }
}

/** The stack and causes of the first error among logged or thrown values. It is empty if there is none. */
export async function stackOfRemote(values: Protocol.Runtime.RemoteObject[], session: Session): Promise<string> {
  const stacks = values.map(async ({ objectId, subtype, preview, description = "" }) => {
    if (!objectId || ![{ subtype }, ...(preview?.properties ?? [])].some((each) => each.subtype === "error")) return "";
    const answer = await session
      .send("Runtime.callFunctionOn", { objectId, functionDeclaration: stackReader, returnByValue: true, silent: true })
      .catch(() => undefined);
    // An error whose page has gone still has its own frames in its description.
    const read = answer?.result.value;
    return typeof read === "string" ? read : (description.match(/^ +at .*/gm)?.join("\n") ?? "");
  });
  return (await Promise.all(stacks)).find(Boolean) ?? "";
}
