import { type Membership, reservationWarning } from "@bridge-harness/kit";
import * as z from "zod/mini";
import type { Emit } from "../events.ts";
import { type Hook, Hooks } from "../extensions/hooks.ts";
import { withoutKeys } from "../model/provider.ts";
import { modes } from "../permissions/modes.ts";
import type { Extensions } from "./extensions.ts";
import type { AgentOptions } from "./options.ts";
import type { Session } from "./session.ts";

interface Source {
  readonly options: AgentOptions;
  readonly extensions: Extensions;
  readonly membership: Membership;
  readonly session: Session;
}

const edited = z.object({ file_path: z.string() });

/** `source` is read at each event, since the session, the mode and the person's trust all change. */
export function sessionHooks(source: Source, emit: Emit): Hooks {
  const reservations: Hook = {
    event: "PostToolUse",
    label: "for reservations",
    matcher: /^edit_file$/,
    async run({ tool_input }) {
      const { agent } = source.membership;
      return agent && reservationWarning(agent, edited.parse(tool_input).file_path);
    },
  };
  return new Hooks(() => {
    const { setup, gate } = source.extensions;
    const { id, file } = source.session;
    return {
      hooks: [...setup.hooks, reservations],
      env: withoutKeys({ ...source.options.env, ...setup.env, CLAUDE_PROJECT_DIR: setup.places.root }),
      input: {
        session_id: id,
        transcript_path: file,
        cwd: setup.places.cwd,
        permission_mode: modes.get(gate.access) ?? "default",
      },
      emit,
    };
  });
}
