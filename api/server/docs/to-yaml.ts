import { stringify } from "yaml";

/** Without anchors, which several OpenAPI importers cannot follow. */
export function toYaml(document: object): string {
  return stringify(document, { aliasDuplicateObjects: false, lineWidth: 0 });
}
