import type { Work } from './work'

/** Outputs nothing: the scheduler picks the edges. */
export function branch(): Work {
  return { kind: 'pure', outputs: {} }
}
