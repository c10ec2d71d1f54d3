import { describePiAdapter } from "./pi-cases.ts";

describePiAdapter("omp");
