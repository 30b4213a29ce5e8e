export { toYaml } from "./openapi.ts";
