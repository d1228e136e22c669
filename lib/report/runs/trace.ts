import type { JsonObject } from '@/lib/base/json'
import { wallClock } from '@/lib/base/time'
import { definitionFor } from '@/lib/engine/library/fixed-input'
import { definitionAt } from '@/lib/engine/library/workflows'
import { stepDetails } from '@/lib/engine/runs/read/get-step'
import { veiledRun, veiledStep, veilFor } from '@/lib/engine/runs/read/veil'
import { type Actor, COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { nameOf } from '@/lib/workflow/translations'
import { getRun } from './get-run'

const LONGEST_TOPIC = 60

/** Everything about a run in one JSON file. It comes in pieces, since each step's input repeats much of the last. */
export async function exportTrace(
  runId: string,
  reader: Actor = COMMAND_LINE,
): Promise<{ fileName: string; pieces: Iterable<string> }> {
  const veil = await veilFor(reader, runId)
  const { steps: _outline, ...run } = veiledRun(veil, await getRun(runId))
  const [definition, timeZone, steps, events] = await Promise.all([
    definitionAt(run.workflowId, run.revision),
    getTimeZone(),
    stepDetails(runId),
    db().auditEvent.findMany({
      where: { subjectId: runId },
      orderBy: { id: 'asc' },
      select: { at: true, actorName: true, action: true },
    }),
  ])
  const started = wallClock(new Date(run.createdAt), timeZone)
    .slice(0, 19)
    .replace(/[-:]/g, '')
    .replace('T', '-')
  const words = (run.vulnerabilityId ?? nameOf(definition).en).match(/[\p{L}\p{N}]+/gu) ?? ['run']
  const topic = [...words.join('-')].slice(0, LONGEST_TOPIC).join('').replace(/-$/, '')
  const head: JsonObject = { traceVersion: 1, run, workflow: definitionFor(reader, definition), events }

  function* pieces(): Generator<string> {
    yield `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "steps": [`
    let separator = '\n'
    for (const step of steps) {
      yield `${separator}    ${JSON.stringify(veiledStep(veil, step))}`
      separator = ',\n'
    }
    yield '\n  ]\n}\n'
  }
  return {
    fileName: `${started}-${topic}-r${String(run.revision).padStart(2, '0')}-trace.json`,
    pieces: pieces(),
  }
}
