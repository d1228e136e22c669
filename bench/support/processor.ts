import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

const TICKS_A_SECOND = 100

/** Processor time of a process and its children, those that have ended included. Linux only. */
function ticks(pid: number): number {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? []
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
    return [...fields.slice(11, 15).map(Number), ...children.map((child) => ticks(Number(child)))].reduce(
      (a, b) => a + b,
    )
  } catch {
    return 0
  }
}

/** In milliseconds. */
export function processorTime(pid: number): number {
  return (ticks(pid) / TICKS_A_SECOND) * 1000
}

/** What each process uses over the next seconds, in % of a core. */
export async function loadOf(pids: number[], seconds: number): Promise<string[]> {
  const before = pids.map(ticks)
  await sleep(seconds * 1000)
  return pids.map((pid, index) =>
    (((ticks(pid) - (before[index] ?? 0)) / TICKS_A_SECOND / seconds) * 100).toFixed(1),
  )
}
