import { statSync } from "node:fs";
import { hasCode } from "@bridge-harness/system";
import Database from "libsql";

export interface Lock {
  /** False once the file was deleted: another daemon could then lock a new one. */
  isIntact(): boolean;
  unlock(): void;
}

/**
 * Elects one daemon for a home. The system frees the lock when its holder dies, however it dies. It is also lost if
 * the handle is collected or this process opens the file again, so the result must be kept, and only stats the file.
 */
export function tryLock(path: string): Lock | undefined {
  const db = new Database(path, { timeout: 0 });
  try {
    db.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    db.close();
    if (hasCode(error, "SQLITE_BUSY")) return undefined;
    throw error;
  }
  const { ino } = statSync(path);
  return {
    isIntact: () => statSync(path, { throwIfNoEntry: false })?.ino === ino,
    unlock: () => {
      db.exec("ROLLBACK");
      db.close();
    },
  };
}
