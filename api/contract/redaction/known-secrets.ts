export interface KnownSecrets {
  readonly names: ReadonlySet<string>;
  readonly values: readonly string[];
}

export function knownSecrets(secrets: {
  values?: Iterable<string>;
  cookies?: Iterable<string>;
  names?: Iterable<string>;
}): KnownSecrets {
  return { names: new Set(secrets.names), values: [...(secrets.values ?? []), ...(secrets.cookies ?? [])] };
}
