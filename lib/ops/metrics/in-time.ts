/** Under Prometheus' default of ten seconds, even for a token check and then the figures. */
const PATIENCE_MS = 4000

/** A database that hangs must fail a probe, not hold it. The work itself is not stopped. */
export function inTime<Value>(work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No answer in ${PATIENCE_MS / 1000} s.`)), PATIENCE_MS)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
