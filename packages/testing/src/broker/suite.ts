import { afterAll, afterEach, describe } from "vitest";
import { claimTests } from "./claims.ts";
import { connectionTests } from "./connection.ts";
import { type BrokerServer, Fixture } from "./fixture.ts";
import { logTests } from "./log.ts";
import { mailTests } from "./mail.ts";
import { optionalTests } from "./optional.ts";
import { recordTests } from "./records.ts";

/**
 * Declares the vitest tests that hold a broker to the `Broker` interface and to its own `guarantees`.
 * `start` is called several times, and gives a new, empty server each time.
 */
export function describeBroker(name: string, start: () => Promise<BrokerServer>): void {
  describe(name, { timeout: 180_000 }, () => {
    const fixture = new Fixture(start);
    afterEach(() => fixture.endTest(), 60_000);
    afterAll(() => fixture.endSuite(), 60_000);

    describe("mail", () => mailTests(fixture));
    describe("log", () => logTests(fixture));
    describe("records", () => recordTests(fixture));
    describe("claims", () => claimTests(fixture));
    describe("connection", () => connectionTests(fixture));
    describe("optional members", () => optionalTests(fixture));
  });
}
