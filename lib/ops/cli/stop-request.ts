import { log } from '@/lib/platform/config/log'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const GRACE_MS = 30_000

/**
 * Calls `stop` once when the process is asked to end, and returns a function that stops listening.
 * Repeats are ignored, because npm passes on a Ctrl-C that the terminal has already delivered.
 */
export function onStopRequest(stop: (signal: NodeJS.Signals) => void): () => void {
  let requested = false
  function request(signal: NodeJS.Signals): void {
    if (requested) return
    requested = true
    setTimeout(() => {
      log.error(`Still not stopped after ${GRACE_MS / 1000} s; exiting`)
      process.exit(1)
    }, GRACE_MS).unref()
    stop(signal)
  }
  // Node clears the "ignore" that nohup sets, so a hang-up counts only where there was a terminal.
  const onSignal = (signal: NodeJS.Signals): void => {
    if (signal !== 'SIGHUP' || process.stdout.isTTY) request(signal)
  }
  for (const signal of SIGNALS) process.on(signal, onSignal)

  // npx runs us under a shell, which may die of a signal without passing it on.
  const parent = process.ppid
  const watch = process.env.npm_lifecycle_event === 'npx' ? setInterval(checkParent, 250).unref() : undefined
  function checkParent(): void {
    if (process.ppid !== parent) request('SIGTERM')
  }

  return () => {
    for (const signal of SIGNALS) process.off(signal, onSignal)
    clearInterval(watch)
  }
}
