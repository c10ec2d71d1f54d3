import { join } from "node:path";
import { provideProgram, type Sandbox } from "@bridge-harness/testing";

/** Paths of a new self-signed certificate for 127.0.0.1, which is its own authority, and of its key. */
export async function makeCertificate(sandbox: Sandbox, name: string): Promise<{ cert: string; key: string }> {
  const [cert, key] = [join(sandbox.root, `${name}.pem`), join(sandbox.root, `${name}.key`)];
  const { code, stderr } = await sandbox.run([
    await provideProgram("openssl"),
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2".split(" "),
    ...["-subj", `/CN=${name}`, "-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key],
  ]);
  if (code !== 0) throw new Error(`openssl failed: ${stderr}`);
  return { cert, key };
}
