import type { Task } from './model'

/** Tasks that follow each other under the same conditions, or the two arms of one condition. */
export type Stretch = Task[] | { condition: string; yes: Stretch[]; no: Stretch[] }

export function inStretches(tasks: Task[], depth = 0): Stretch[] {
  const runs: { condition: string | undefined; tasks: Task[] }[] = []
  for (const task of tasks) {
    const [condition, last] = [task.when?.[depth]?.condition, runs.at(-1)]
    if (last && last.condition === condition) last.tasks.push(task)
    else runs.push({ condition, tasks: [task] })
  }
  return runs.map(({ condition, tasks: run }) => {
    if (condition === undefined) return run
    const arm = (holds: boolean): Stretch[] =>
      inStretches(
        run.filter(({ when }) => when?.[depth]?.holds === holds),
        depth + 1,
      )
    return { condition, yes: arm(true), no: arm(false) }
  })
}

export function tasksIn(stretches: Stretch[]): Task[] {
  return stretches.flatMap((each) =>
    Array.isArray(each) ? each : [...tasksIn(each.yes), ...tasksIn(each.no)],
  )
}

/** Nothing follows this arm. A stop on an arm within it ends only that one. */
export function isLastArm(arm: Stretch[]): boolean {
  return arm.some((each) => Array.isArray(each) && each.some(({ stops }) => stops))
}
