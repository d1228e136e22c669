import type { Step } from './passages'

/** Each task waits for the whole stage before it, so wider stages would make the links quadratic. */
const WIDEST_STAGE = 12

/** Stages in the order meant. The steps of one stage go on side by side. */
export function inStages<Each extends Step>(steps: Each[]): Each[][] {
  const stages: Each[][] = []
  let deferred: Each[] = []
  let insertedIn: number | null = null
  const release = (): void => {
    for (const step of deferred) stages.push([step])
    deferred = []
  }
  for (const step of steps) {
    const { relation } = step.action
    const last = stages.at(-1)
    if (deferred[0] && deferred[0].sentence !== step.sentence) release()
    const continuesInserted: boolean = insertedIn === step.sentence && step.timing === null && !relation
    const goesEarlier: boolean =
      step.timing === 'earlier' || continuesInserted || (relation === 'after' && step.trailing)
    insertedIn = goesEarlier ? step.sentence : null
    if (relation === 'before' && !step.trailing) deferred.push(step)
    else if (goesEarlier && last) stages.splice(-1, 0, [step])
    else if (step.timing === 'parallel' && last && last.length < WIDEST_STAGE) last.push(step)
    else stages.push([step])
  }
  release()
  // Tasks that are all side by side would have no link at all.
  return stages.length === 1 ? stages.flat().map((step) => [step]) : stages
}
