// Faults of this process's own clocks. The machine's are left alone.
const [wall, monotonic] = [Date.now, performance.now.bind(performance)];
/** More than a client puts down to inexact clocks. */
const sleepMs = 6000;
const jumpsMs = [60 * 60_000, -60 * 60_000, 60 * 60 * 60_000];

export function clockOrders(random) {
  let [jumpMs, sleptMs] = [0, 0];
  return {
    sleep() {
      const before = monotonic();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, sleepMs);
      sleptMs += monotonic() - before;
      performance.now = () => monotonic() - sleptMs;
      console.log("did sleep");
    },
    /** Sets the wall clock wrong, or right again. */
    jump() {
      jumpMs = jumpMs === 0 ? random.pick(jumpsMs) : 0;
      Date.now = () => wall() + jumpMs;
      console.log("did jump");
    },
  };
}
