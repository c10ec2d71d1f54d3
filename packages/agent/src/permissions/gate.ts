import { BridgeError } from "@bridge-harness/core";
import { type Access, isLevel } from "./modes.ts";
import type { Need } from "./needs.ts";
import type { Rule, Rules } from "./rules.ts";

export type Verdict =
  | { readonly decision: "allow" }
  | { readonly decision: "deny"; readonly reason: string }
  /** `needs` are those that nothing allows. It is empty if a rule or a hook insists on the question. */
  | { readonly decision: "ask"; readonly needs: readonly Need[] };

/** Decides whether a call runs, is refused or is put to the person. */
export class Gate {
  rules: Rules;
  #access: Access = "none";
  /** Allowed for the present turn, by the command that began it. */
  lent: readonly Rule[] = [];
  /** Denied for the present turn, by a command or a skill. */
  withheld: readonly Rule[] = [];

  constructor(rules: Rules, access: Access) {
    this.rules = rules;
    this.access = access;
  }

  get access(): Access {
    return this.#access;
  }

  set access(access: Access) {
    const { barsAllowAll } = this.rules;
    if (access === "allow-all" && barsAllowAll) {
      throw new BridgeError("NOT_ALLOWED", `${barsAllowAll} forbids the mode allow-all. Choose another.`);
    }
    this.#access = access;
  }

  endTurn(): void {
    this.lent = [];
    this.withheld = [];
  }

  get denied(): Rule[] {
    return [...this.rules.deny, ...this.withheld];
  }

  denies(need: Need): Rule | undefined {
    return this.denied.find((rule) => rule.touches(need));
  }

  /** For a file that a script comes upon as it runs, when it is too late to ask. A rule for all files was asked about. */
  deniesInPassing(need: Need): Rule | undefined {
    return (
      this.denies(need) ??
      this.rules.ask.find((rule) => rule.touches(need) && !rule.touches({ tool: need.tool, effect: "none" }))
    );
  }

  /** In order: deny rules, plan mode, ask rules, and only then whatever allows. */
  judge(needs: readonly Need[], hook?: "allow" | "ask"): Verdict {
    const { access, rules } = this;
    const denial = needs.map((need) => this.denies(need)).find(Boolean);
    if (denial) return { decision: "deny", reason: `The rule ${denial.text} denies this.` };
    if (access === "plan" && needs.some(({ effect }) => effect === "edit" || effect === "act")) {
      return { decision: "deny", reason: "Plan mode is read-only. Present your plan instead." };
    }
    const insists = (need: Need) =>
      rules.ask.some((rule) => rule.touches(need)) ||
      (need.unknowable && need.effect !== "none" && this.denied.some((rule) => rule.isFor(need.tool)));
    if (hook === "ask" || needs.some(insists)) return { decision: "ask", needs: [] };
    if (hook === "allow" || access === "allow-all" || isLevel(access)) return { decision: "allow" };
    const open = needs.filter(
      (need) =>
        need.effect !== "none" &&
        !(need.effect === "edit" && access === "accept-edits") &&
        ![...rules.allow, ...this.lent].some((rule) => rule.covers(need)),
    );
    return open.length > 0 ? { decision: "ask", needs: open } : { decision: "allow" };
  }
}
