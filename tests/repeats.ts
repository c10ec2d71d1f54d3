/**
 * Some cases repeat a test on one more host or broker. `npm run test:all` runs them, and so does naming their file.
 * A plain `npm test` runs only the first list, to stay within its time, and says so.
 */
export const withRepeats = <T>(rows: T[], repeats: T[]): T[] =>
  process.env.BRIDGE_TESTS_NO_REPEATS ? rows : [...rows, ...repeats];
