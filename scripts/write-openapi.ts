import { writeFileSync } from "node:fs";
import { openApiDocument, toYaml } from "../api/server/docs/openapi.ts";

writeFileSync("openapi.yaml", toYaml(openApiDocument()));
