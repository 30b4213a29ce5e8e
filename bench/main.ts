import { cpus } from "node:os";
import { cleanUp } from "../test/harness/scratch.ts";
import { build } from "./against-build.ts";
import { peers } from "./against-peers.ts";
import { changes } from "./changes.ts";
import { comparing } from "./comparing.ts";
import { diagnosis } from "./diagnosis.ts";
import { floor } from "./floor.ts";
import { footprint, scaling } from "./footprint.ts";
import { gallery } from "./gallery.ts";
import { importing } from "./importing.ts";
import { overhead } from "./overhead.ts";
import { profile } from "./profile.ts";
import { redaction } from "./redaction.ts";
import { search } from "./search.ts";
import { sourceMaps } from "./source-maps.ts";
import { tasks } from "./tasks.ts";
import { viewer } from "./viewer.ts";

const parts = {
  peers,
  build,
  floor,
  changes,
  tasks,
  overhead,
  scaling,
  diagnosis,
  gallery,
  profile,
  search,
  comparing,
  importing,
  sourceMaps,
  footprint,
  redaction,
  viewer,
};
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const unknown = wanted.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${Object.keys(parts).join(", ")}.`);

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`);
try {
  for (const name of wanted) await parts[name]();
} finally {
  await cleanUp();
}
process.exit();
