const encoder = new TextEncoder();

const toHex = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** 256 random bits, in hex. */
export function randomSecret(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(32)));
}

/** Five random bits a character, from an alphabet with no look-alikes. */
export function randomId(length: number): string {
  const alphabet = "0123456789abcdefghjkmnpqrstvwxyz";
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => alphabet[byte & 31]).join("");
}

export interface ProofInput {
  secret: string;
  browserNonce: string;
  bridgeNonce: string;
  /** `host:port` as the extension dialled it, so that a program on another port cannot relay the proof. */
  address: string;
}

export interface Prover {
  prove(side: "browser" | "bridge"): Promise<string>;
  verify(side: "browser" | "bridge", proof: string): Promise<boolean>;
  seal(value: unknown): Promise<string>;
  unseal(sealed: string): Promise<unknown>;
}

export async function prover({ secret, browserNonce, bridgeNonce, address }: ProofInput): Promise<Prover> {
  const { subtle } = crypto;
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await subtle.importKey("raw", encoder.encode(secret), hmac, false, ["sign", "verify"]);
  const statement = (purpose: string) => encoder.encode(`pillion ${purpose} ${browserNonce} ${bridgeNonce} ${address}`);
  const sealKey = await subtle.sign("HMAC", key, statement("seal"));
  const cipher = await subtle.importKey("raw", sealKey, "AES-GCM", false, ["encrypt", "decrypt"]);
  return {
    prove: async (side) => toHex(new Uint8Array(await subtle.sign("HMAC", key, statement(side)))),
    verify: (side, proof) => subtle.verify("HMAC", key, fromHex(proof), statement(side)),
    async seal(value) {
      const iv = crypto.getRandomValues(new Uint8Array(12));
      const sealed = await subtle.encrypt({ name: "AES-GCM", iv }, cipher, encoder.encode(JSON.stringify(value)));
      return toHex(iv) + toHex(new Uint8Array(sealed));
    },
    async unseal(sealed) {
      const bytes = fromHex(sealed);
      const plain = await subtle.decrypt({ name: "AES-GCM", iv: bytes.slice(0, 12) }, cipher, bytes.slice(12));
      return JSON.parse(new TextDecoder().decode(plain));
    },
  };
}
