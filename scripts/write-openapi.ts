import { writeFileSync } from "node:fs";
import { openApiDocument } from "../api/server/docs/openapi.ts";
import { toYaml } from "../api/server/docs/to-yaml.ts";

writeFileSync("openapi.yaml", toYaml(openApiDocument()));
