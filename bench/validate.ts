/** Times the validator: `npx tsx bench/validate.ts [NODES]`. */
import { currentSetup } from '@/lib/tools/setup'
import type { Definition } from '@/lib/workflow/definition'
import { validate } from '@/lib/workflow/validate/validate'
import { largeWorkflow } from './workflows'

const ROUNDS = 50
const count = Number(process.argv[2] ?? 1000)
const setup = await currentSetup()
const file = JSON.stringify(largeWorkflow(count))

function time(definition: Definition): number {
  const start = performance.now()
  const problems = validate(definition, setup)
  const took = performance.now() - start
  if (problems.length > 0) throw new Error(`The workflow is not valid: ${problems[0]?.message}`)
  return took
}

function summary(times: number[]): Record<string, number> {
  const sorted = times.toSorted((a, b) => a - b)
  const at = (share: number): number => Number(sorted[Math.floor(share * (sorted.length - 1))]?.toFixed(1))
  return { 'median ms': at(0.5), '95th ms': at(0.95) }
}

const rounds = (text: (round: number) => string): number[] =>
  Array.from({ length: ROUNDS }, (_, round) => time(JSON.parse(text(round))))

console.table({
  'first call of the process': summary([time(JSON.parse(file))]),
  // Parsed texts are cached, so each round gives every template new names.
  'every template new': summary(rounds((round) => file.replace(/_(\d+)/g, `_${round}_$1`))),
  'after an edit': summary(rounds((round) => file.replace('affected by', `affected (${round}) by`))),
})
