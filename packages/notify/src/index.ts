export { Notifier } from "./notifier.ts";
export { testNotifications } from "./trial.ts";
