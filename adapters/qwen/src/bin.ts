#!/usr/bin/env node
import { runAdapterCommand } from "@bridge-harness/install";
import { adapters } from "./index.ts";

await runAdapterCommand(adapters);
