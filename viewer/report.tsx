import { render, type VNode } from "preact";
import type { Report } from "../api/contract/report.ts";
import { CaptureView } from "./capture/capture-view.tsx";
import { embeddedCapture } from "./embedded-capture.ts";
import { Asking } from "./ui/controls.tsx";
import { Caveat } from "./ui/load.tsx";

function ReportPage({ report }: { report: Report }): VNode {
  const { info, note, browser, screenshot, diagnosis, leftOut, pillion } = report;
  return (
    <>
      <header class="top">
        <span class="brand">pillion</span>
        <span class="quiet grow">Bug report</span>
        <span class="quiet">Made with pillion {pillion}</span>
      </header>
      <main>
        <CaptureView
          info={info}
          source={embeddedCapture(report)}
          diagnosis={{ value: diagnosis, again() {} }}
          about={browser && `${browser.name} ${browser.version}`}
          actions={
            screenshot?.startsWith("data:image/") && (
              <Asking label="Show the screenshot" title="Screenshot">
                {(close) => (
                  <>
                    <img class="picture" alt="The page, when the report was made" src={screenshot} />
                    <div class="buttons">
                      <button type="button" onClick={close}>
                        Close
                      </button>
                    </div>
                  </>
                )}
              </Asking>
            )
          }
        >
          {(note || leftOut.length > 0) && (
            <section class="section" aria-label="Note">
              {note && <p class="note">{note}</p>}
              <Caveat>{leftOut.join(" ")}</Caveat>
            </section>
          )}
        </CaptureView>
      </main>
    </>
  );
}

const report: Report = JSON.parse(document.getElementById("pillion-report")?.textContent ?? "");
const root = document.body.appendChild(Object.assign(document.createElement("div"), { className: "root" }));
render(<ReportPage report={report} />, root);
