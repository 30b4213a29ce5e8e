import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { mimeTypeOf } from "../../api/contract/content-type.ts";
import type { StoredBody } from "../../api/contract/events.ts";
import { limits } from "../../api/contract/limits.ts";
import { saveFile, textOf, toBase64 } from "../ui/bytes.ts";
import { counted, size } from "../ui/format.ts";
import { Caveat, Loaded, useLoad } from "../ui/load.tsx";
import { indentJson } from "./indent-json.ts";
import type { RequestRow } from "./rows.ts";
import type { BodyPart, CaptureSource } from "./source.ts";

/** More would take long to draw, so they are indented but not coloured. */
const colouredPieces = 10_000;

export function Text({ text }: { text: string }): VNode {
  return useMemo(() => {
    const pieces = indentJson(text) ?? [{ text }];
    return (
      <pre class="text">
        {pieces.length > colouredPieces
          ? pieces.map((piece) => piece.text).join("")
          : pieces.map((piece, index) =>
              piece.kind ? (
                <span key={index} class={piece.kind}>
                  {piece.text}
                </span>
              ) : (
                piece.text
              ),
            )}
      </pre>
    );
  }, [text]);
}

function Content({ bytes, contentType }: { bytes: Uint8Array; contentType: string }): VNode {
  return useMemo(() => {
    const type = mimeTypeOf(contentType);
    // An SVG is markup, and so is shown as text.
    if (/^image\/(png|jpeg|gif|webp|avif|bmp|x-icon)$/.test(type) && bytes.length <= limits.viewerPictureBytes)
      return <img class="picture" alt="The body" src={`data:${type};base64,${toBase64(bytes)}`} />;
    const text = textOf(bytes.subarray(0, limits.viewerBodyBytes), contentType);
    if (text === undefined)
      return (
        <p class="quiet">
          This body is neither text nor a picture that can be shown. Save it to open it in another program.
        </p>
      );
    return (
      <>
        <Caveat>
          {bytes.length > limits.viewerBodyBytes &&
            `This is the first ${size(limits.viewerBodyBytes)}. Save the body to see all of it.`}
        </Caveat>
        {text ? <Text text={text} /> : <p class="quiet">The body is empty.</p>}
      </>
    );
  }, [bytes, contentType]);
}

interface BodyProps {
  source: CaptureSource;
  row: RequestRow;
  part: BodyPart;
  stored: StoredBody;
}

export function Body({ source, row, part, stored }: BodyProps): VNode {
  const load = useLoad(`${row.id} ${part}`, () => source.body(row, part));
  return (
    <Loaded load={load} what="the body">
      {(bytes) => (
        <>
          <div class="actions">
            <span class="quiet grow">
              {stored.contentType || "No content type"} · {size(stored.size)}
            </span>
            <button type="button" onClick={() => saveFile(`${row.id}-${part}.bin`, bytes)}>
              Save
            </button>
          </div>
          <Caveat>{stored.truncated && `Only part of this body was kept: ${stored.truncated}.`}</Caveat>
          <Caveat>{stored.redacted ? `Redacted: ${counted(stored.redacted, "secret")}.` : undefined}</Caveat>
          <Content bytes={bytes} contentType={stored.contentType} />
        </>
      )}
    </Loaded>
  );
}
