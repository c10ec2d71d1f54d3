import { nkeys } from "@nats-io/transport-node";

/** What `nsc` would make: a server configuration in operator mode, and the credentials file of one user. */
export function natsOperator(permissions: object): { config: string; credentials: string } {
  const [operator, system, account, user] = [
    nkeys.createOperator(),
    nkeys.createAccount(),
    nkeys.createAccount(),
    nkeys.createUser(),
  ];
  const unlimited = (...names) => Object.fromEntries(names.map((name) => [name, -1]));
  const traffic = unlimited("subs", "data", "payload");
  const limits = { ...traffic, ...unlimited("conn", "mem_storage", "disk_storage", "streams", "consumer") };
  const accounts = {
    [system.getPublicKey()]: sign(operator, system, { type: "account" }),
    [account.getPublicKey()]: sign(operator, account, { type: "account", limits }),
  };
  const config = [
    `operator: "${sign(operator, operator, { type: "operator" })}"`,
    `system_account: "${system.getPublicKey()}"`,
    "resolver: MEMORY",
    `resolver_preload: ${JSON.stringify(accounts, null, 2)}`,
  ];
  const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
  const credentials = [
    block("NATS USER JWT", sign(account, user, { type: "user", ...traffic, ...permissions })),
    block("USER NKEY SEED", Buffer.from(user.getSeed())),
  ];
  return { config: config.join("\n"), credentials: credentials.join("\n") };
}

function sign(issuer, subject, nats) {
  const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), iat: 1, nats: { ...nats, version: 2 } };
  const parts = [{ typ: "JWT", alg: "ed25519-nkey" }, claims];
  const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${text}.${Buffer.from(issuer.sign(Buffer.from(text))).toString("base64url")}`;
}
