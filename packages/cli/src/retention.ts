import { chooseBroker } from "@bridge-harness/connect/internal";
import type { Bridge, HistoryLimits } from "@bridge-harness/core";
import type { Finding } from "@bridge-harness/install";
import { hasCode } from "@bridge-harness/system";
import { print, printJson, warn } from "./output.ts";
import { observing, refuseInAgentShell } from "./session.ts";

export interface RetentionFlags {
  days?: number;
  bytes?: number;
  json?: boolean;
}

export async function showOrSetRetention({ days, bytes, json }: RetentionFlags): Promise<void> {
  const isShow = days === undefined && bytes === undefined;
  if (!isShow) await refuseInAgentShell("broker retention");
  return observing(async (bridge) => {
    const retention = await bridge.retention(isShow ? undefined : { historyDays: days, historyBytes: bytes });
    await (json ? printJson(retention) : print(`The bridge keeps ${describe(retention)}.`));
    const difference = differenceFromSettings(retention);
    if (difference) warn(`Note: ${difference}.`);
  });
}

/** For `doctor`: says so if the settings spell out a retention that is not the bridge's. */
export async function checkRetention(bridge: Bridge): Promise<Finding[]> {
  try {
    const message = differenceFromSettings(await bridge.retention());
    const remedy = "Change it for everyone with `bridge-harness broker retention`, or take it out of the settings.";
    return message ? [{ status: "warning", message, remedy }] : [];
  } catch (error) {
    if (hasCode(error, "UNSUPPORTED_VERSION")) return [];
    throw error;
  }
}

function differenceFromSettings(retention: HistoryLimits): string | undefined {
  const wanted = { ...retention, ...chooseBroker(process.env).savedRetention };
  if (describe(wanted) === describe(retention)) return undefined;
  return `the settings ask for ${describe(wanted)}, but the bridge keeps ${describe(retention)}`;
}

function describe({ historyDays, historyBytes }: HistoryLimits): string {
  const days = Number(historyDays.toPrecision(6));
  return `${days} ${days === 1 ? "day" : "days"} of history, up to ${historyBytes.toLocaleString("en")} bytes`;
}
