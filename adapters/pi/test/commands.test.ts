import { expect, test } from "vitest";
import { isPlainRunOf } from "../src/commands.ts";

const passes = (script) => isPlainRunOf(script, ["npm test"], "/work");

test.for([
  "npm test",
  "npm test -- 'a b' 2>&1 | tail -20",
  "cd /work/api && npm test",
  'grep -rn "a|b" src; git status',
])("the gate lets %j through", (script) => expect(passes(script)).toBe(true));

test.for([
  "npm testx",
  "npm test; rm -r src",
  "npm test\nrm -r src",
  "npm test & rm -r src",
  "npm test > /etc/file",
  "echo $(rm -r src)",
  'echo "`rm -r src`"',
  "echo 'open",
  "PATH=. npm test",
  "cd .. && npm test",
  "cd && npm test",
  "git diff '--output'=/etc/file",
  "",
])("the gate asks about %j", (script) => expect(passes(script)).toBe(false));
