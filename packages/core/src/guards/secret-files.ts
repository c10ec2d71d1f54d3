import { createReadStream } from "node:fs";
import { lstat } from "node:fs/promises";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { hasCode } from "@bridge-harness/system";

const secretNames = [
  /^\.env([._-].*)?$|\.env$|^\.envrc$|^\.dev\.vars$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/,
  /\.(key|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate(\.backup)?)$/,
  /^[._]netrc$|^\.(pgpass|pypirc|htpasswd|git-credentials)$/,
  /^\.?(credentials|secrets?)(\.(local|dev|prod|production))?(\.(json|ya?ml|toml|ini|txt|properties))?$/,
];
/** Such a file shows which settings there are, without their values. */
const template = /[._-](example|sample|template|dist|defaults|schema)(\.|$)/;
/** Each is as long as a real one, so that code and docs that only mention a kind of key do not count. */
const secretContents = [
  /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----[^-]{0,200}?[A-Za-z\d+/]{40}/,
  /\bsk-(ant|proj)-[\w-]{80}|\bsk_live_\w{24}|\bAIza[\w-]{35}\b/,
  /\bgh[opsur]_[A-Za-z\d]{36}\b|\bgithub_pat_\w{82}|\bxox[abp]-\d{10,}-[\w-]{20}/,
  /\bA[KS]IA(?![A-Z\d]*EXAMPLE)[A-Z2-7]{16}\b/,
  /^\/\/\S+:_authToken=[\w-]{20}/m,
];
/** What editors and file managers put around the name of a copy: `.env~`, `#.env#`, `id_rsa.bak`, `.env copy 2`. */
const copyMarks = /^#|([~#]|\.(bak|backup|old|orig|save|sw[op])| copy( \d+)?| \(\w+\))$/g;
const sampleBytes = 64 * 1024;

/** By its name alone, in any letter case: `.env.local` and `id_rsa`, but not `.env.example`. */
export function hasSecretName(path: string): boolean {
  const name = basename(path).toLowerCase();
  const original = name.replace(copyMarks, "");
  return secretNames.some((pattern) => pattern.test(name) || pattern.test(original)) && !template.test(original);
}

/** Whether it has a private key, or a well-known kind of token. */
export function holdsSecret(content: string): boolean {
  return secretContents.some((pattern) => pattern.test(content));
}

/** By its name, or by a private key or a well-known kind of token in its first 64 kB. `path` need not exist. */
export async function looksLikeSecret(path: string): Promise<boolean> {
  if (hasSecretName(path)) return true;
  try {
    if (!(await lstat(path)).isFile()) return false;
    return holdsSecret(await text(createReadStream(path, { end: sampleBytes - 1 })));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return false;
    throw error;
  }
}
