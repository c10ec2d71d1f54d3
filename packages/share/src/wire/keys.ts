import { createHash, createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify } from "node:crypto";
import { Aes128Gcm, CipherSuite, DhkemP256HkdfSha256, HkdfSha256, type SenderContext } from "@hpke/core";
import * as z from "zod/mini";

/** In base64url: an Ed25519 key, and a P-256 key for HPKE. */
export interface PublicKeys {
  readonly sign: string;
  readonly seal: string;
}

export interface Keys {
  readonly public: PublicKeys;
  readonly secret: PublicKeys;
}

/** Is signed with the bytes, so that a signature made for one purpose serves no other. */
type Purpose = "packet" | "members";

export const signatureBytes = 64;

export const base64url = (length: number): z.ZodMiniType<string> =>
  z.string().check(z.regex(new RegExp(`^[\\w-]{${length}}$`)));

export const publicKeys: z.ZodMiniType<PublicKeys> = z.object({ sign: base64url(43), seal: base64url(87) });
export const storedKeys: z.ZodMiniType<Keys> = z.object({
  public: publicKeys,
  secret: z.object({ sign: base64url(43), seal: base64url(43) }),
});

// P-256, because X25519 is experimental in the Web Crypto of early Node 20.
const suite = new CipherSuite({ kem: new DhkemP256HkdfSha256(), kdf: new HkdfSha256(), aead: new Aes128Gcm() });
const info = Buffer.from("bridge-harness share 1");

const text = (bytes: ArrayBuffer): string => Buffer.from(bytes).toString("base64url");
const bytesOf = (key: string): Buffer => Buffer.from(key, "base64url");
const signed = (purpose: Purpose, bytes: Buffer): Buffer => Buffer.concat([info, Buffer.from(` ${purpose}\0`), bytes]);

export async function generateKeys(): Promise<Keys> {
  const { x = "", d = "" } = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" });
  const { publicKey, privateKey } = await suite.kem.generateKeyPair();
  return {
    public: { sign: x, seal: text(await suite.kem.serializePublicKey(publicKey)) },
    secret: { sign: d, seal: text(await suite.kem.serializePrivateKey(privateKey)) },
  };
}

/** 128 bits of a hash, in hex. */
export function digest(...parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}

export function signatureOf(keys: Keys, purpose: Purpose, bytes: Buffer): Buffer {
  const key = { kty: "OKP", crv: "Ed25519", x: keys.public.sign, d: keys.secret.sign };
  return sign(null, signed(purpose, bytes), createPrivateKey({ key, format: "jwk" }));
}

export function isSignedBy(signer: PublicKeys, purpose: Purpose, bytes: Buffer, signature: Buffer): boolean {
  const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: signer.sign }, format: "jwk" });
  return verify(null, signed(purpose, bytes), key, signature);
}

/** Returns the function that encrypts for this recipient alone. Rejects if the key is no point of the curve. */
export async function sealerFor(recipient: PublicKeys): Promise<(plain: Buffer) => Promise<Buffer>> {
  const recipientPublicKey = await suite.kem.deserializePublicKey(bytesOf(recipient.seal));
  const prepare = (): Promise<SenderContext> => suite.createSenderContext({ recipientPublicKey, info });
  // A context serves one packet. Making it is most of the cost, so the next is made while nobody waits for it.
  const spare: Promise<SenderContext>[] = [];
  return async (plain) => {
    const context = await (spare.pop() ?? prepare());
    const sealed = Buffer.concat([Buffer.from(context.enc), Buffer.from(await context.seal(plain))]);
    setImmediate(() => spare.length === 0 && spare.push(prepare()));
    return sealed;
  };
}

/** Returns the function that decrypts. That gives `undefined` for what was altered, or is for someone else. */
export async function openerFor(keys: Keys): Promise<(sealed: Buffer) => Promise<Buffer | undefined>> {
  const { kem } = suite;
  const recipientKey = {
    publicKey: await kem.deserializePublicKey(bytesOf(keys.public.seal)),
    privateKey: await kem.deserializePrivateKey(bytesOf(keys.secret.seal)),
  };
  return (sealed) =>
    suite.open({ recipientKey, enc: sealed.subarray(0, kem.encSize), info }, sealed.subarray(kem.encSize)).then(
      (plain) => Buffer.from(plain),
      () => undefined,
    );
}
