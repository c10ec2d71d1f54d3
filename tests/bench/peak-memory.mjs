import { readFileSync, writeFileSync } from "node:fs";

const megabytes = (pid, field) =>
  (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) * 1024) / 1e6;

/** How far a process's resident memory rose during `work`, in MB. */
export async function peakAdded(pid, work) {
  // This makes Linux start the peak again from the present size.
  writeFileSync(`/proc/${pid}/clear_refs`, "5");
  const before = megabytes(pid, "VmRSS");
  await work();
  return megabytes(pid, "VmHWM") - before;
}
