import type { Phrase } from '@/lib/base/language'
import { readPrompt } from '@/lib/engine/questions/store'
import { db } from '@/lib/platform/db/client'
import { describeOps } from '@/lib/workflow/edits/describe'
import type { Entry } from './entries'
import { fence } from './fence'
import { storedProposal } from './propose'
import type { RunningTurn } from './running-turn'

export interface OpenQuestion {
  runId: string
  prompt: Phrase
  url: string
}

/** Of the runs that the conversation has touched, as they stand now. */
export async function openQuestionsOf(entries: Entry[]): Promise<OpenQuestion[]> {
  const ids = entries.flatMap((entry) =>
    entry.kind === 'result' && entry.card?.kind === 'run' ? entry.card.id : [],
  )
  if (ids.length === 0) return []
  const rows = await db().question.findMany({
    where: { state: 'open', run: { OR: [{ id: { in: ids } }, { rootId: { in: ids } }] } },
    orderBy: { id: 'asc' },
    select: { id: true, runId: true, formJson: true, run: { select: { rootId: true } } },
  })
  return rows.map(({ id, runId, formJson, run }) => ({
    runId: ids.includes(runId) ? runId : (run.rootId ?? runId),
    prompt: readPrompt({ formJson }),
    url: `/runs/${runId}#${id}`,
  }))
}

/** Read from the database for each turn and after each compaction, so that no summary can lose or misstate it. */
export async function describeOpenItems({ key, entries }: RunningTurn): Promise<string> {
  const questions = await openQuestionsOf(entries)
  const proposals = await db().editProposal.findMany({
    where: { conversationId: key.conversationId, status: 'pending' },
  })
  const lines = [
    ...questions.map(
      ({ prompt, url }) => `Open question, to be answered by a person at ${url}: ${prompt.en}`,
    ),
    ...proposals.map(
      ({ id, workflowId, opsJson, holdJson }) =>
        `Pending proposal ${id} for workflow ${workflowId}, not stored${holdJson ? ', and held because someone else changed the same part' : ''}: ${describeOps(storedProposal.ops.read(opsJson)).en}`,
    ),
  ]
  return lines.length === 0
    ? ''
    : `# Still open\nLater results and notes may change this.\n${fence('open items', lines.join('\n'))}`
}

export async function tellDecisions(turn: RunningTurn): Promise<void> {
  const decided = await db().editProposal.findMany({
    where: { conversationId: turn.key.conversationId, told: false, status: { in: ['accepted', 'rejected'] } },
    orderBy: { id: 'asc' },
  })
  for (const { id, workflowId, storedRevision, previewJson } of decided) {
    const problems = storedProposal.preview.read(previewJson).problems.map(({ message }) => message)
    const text =
      storedRevision === null
        ? `The person rejected proposal ${id}. Nothing of it was stored in workflow ${workflowId}.`
        : `The person accepted proposal ${id}. It is stored as revision ${storedRevision} of workflow ${workflowId}, in the draft. Its problems:\n${fence('problems', problems.join('\n') || 'none')}`
    await turn.add({ kind: 'note', text }, (tx) =>
      tx.editProposal.updateMany({ where: { id }, data: { told: true } }),
    )
  }
}
