/**
 * Replaces the saved choice of broker. Keys are those of the settings' `broker` section.
 * @internal
 */
export async function saveBrokerChoice(
  env: NodeJS.ProcessEnv,
  choice: Readonly<Record<string, string>>,
): Promise<void> {
  // An agent never edits a file of settings, and should not load the installer.
  return (await import("@bridge-harness/install")).saveBrokerChoice(env, choice);
}
