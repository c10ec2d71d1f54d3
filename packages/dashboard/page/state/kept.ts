import { effect, type Signal, signal } from "@preact/signals";

/** A value that outlasts a reload of this tab. */
export function kept<Value>(name: string, initial: Value): Signal<Value> {
  const value = signal<Value>(JSON.parse(sessionStorage.getItem(name) ?? "null") ?? initial);
  effect(() => {
    try {
      sessionStorage.setItem(name, JSON.stringify(value.value));
    } catch {
      // It is larger than the browser stores. An older value must not come back in its place.
      sessionStorage.removeItem(name);
    }
  });
  return value;
}
