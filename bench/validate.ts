/** Times the validator: `npx tsx bench/validate.ts [NODES] [--tiny]`. */

import { builtInSetup } from '@/lib/engine/tools/setup'
import { installPlugins } from '@/lib/ops/plugins'
import type { Definition } from '@/lib/workflow/definition'
import { applyOps } from '@/lib/workflow/edits/apply'
import { validate } from '@/lib/workflow/validate/validate'
import { sizeArgument, TINY } from './support/script'
import { largeWorkflow } from './support/workflows'

installPlugins()

const ROUNDS = TINY ? 2 : 50
const count = sizeArgument(0, 1000, 20)
const setup = builtInSetup()
const file = JSON.stringify(largeWorkflow(count))

/** CPU time, which includes the compiler's and the collector's threads, holds up on a busy machine. */
interface Timing {
  wall: number
  cpu: number
}

function time(definition: Definition): Timing {
  const [start, startCpu] = [performance.now(), process.cpuUsage()]
  const problems = validate(definition, setup)
  const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(startCpu)]
  if (problems.length > 0) throw new Error(`The workflow is not valid: ${problems[0]?.message}`)
  return { wall, cpu: (user + system) / 1000 }
}

function summary(timings: Timing[]): string {
  const at = (clock: keyof Timing, share: number): number => {
    const sorted = timings.map((timing) => timing[clock]).sort((a, b) => a - b)
    return Math.round(sorted[Math.floor(share * (sorted.length - 1))] ?? 0)
  }
  return `median ${at('wall', 0.5)} ms, 95th percentile ${at('wall', 0.95)} ms, processor ${at('cpu', 0.5)} ms`
}

const rounds = (make: (round: number) => Definition): Timing[] =>
  Array.from({ length: ROUNDS }, (_, round) => time(make(round)))

const opened: Definition = JSON.parse(file)
const lines = {
  'first call of the process': summary([time(opened)]),
  // Parsed texts are cached, so each round gives every template new names.
  'a file not seen before': summary(rounds((round) => JSON.parse(file.replace(/_(\d+)/g, `_${round}_$1`)))),
  'a file read again': summary(rounds(() => JSON.parse(file))),
  'after an edit': summary(
    rounds((round) =>
      applyOps(opened, [
        { op: 'update_node', id: 'ask_affected_0', set: { prompt: `{{ text }} ${round}?` } },
      ]),
    ),
  ),
}
for (const [label, line] of Object.entries(lines)) console.log(`Validating ${count} nodes, ${label}: ${line}`)
