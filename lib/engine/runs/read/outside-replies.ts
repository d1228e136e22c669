import { definitionAt } from '@/lib/engine/library/workflows'
import { storedQuestion } from '@/lib/engine/questions/store'
import { builtInTools } from '@/lib/engine/tools/registry'
import { db } from '@/lib/platform/db/client'
import { languageOf } from '@/lib/workflow/analysis/node-texts'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { findNodeType } from '@/lib/workflow/vocabulary'
import { storedStep } from '../columns'

// Any part of another system's reply may be a token that it issued, which viewers must not get.

/** A call from code to a tool, with the first part of its name if that is written outright. */
const TOOL_CALL = /\btool\s*\.\s*run(?:_safe)?\(\s*(?:["'](\w+\.))?/g

function callsOutside(node: WorkflowNode): boolean {
  if (findNodeType(node)?.reach === 'outside') return true
  const text = `${node.tool_name} ${node.code}`
  const isBuiltIn = (prefix?: string): boolean =>
    !!prefix && builtInTools().some(({ name }) => name.startsWith(prefix))
  const calls = [...text.matchAll(TOOL_CALL)]
  return /\bmcp\./.test(text) || calls.some(([, prefix]) => !isBuiltIn(prefix))
}

/** What a run and those below it stored before a step could hold a reply. `null` while none can. */
export async function beforeReplies(rootId: string, nodes: WorkflowNode[]): Promise<unknown[] | null> {
  if (!nodes.some(callsOutside)) return null
  // Python's folder may hold what an earlier run was given.
  const ids = nodes.filter((node) => callsOutside(node) || languageOf(node) === 'python').map(({ id }) => id)
  const run = { OR: [{ id: rootId }, { rootId }] }
  const { _min: first } = await db().step.aggregate({
    where: { run, nodeId: { in: ids }, status: { not: 'skipped' } },
    _min: { startedAt: true },
  })
  if (!first.startedAt) return null
  const steps = await db().step.findMany({
    where: { run, finishedAt: { lte: first.startedAt }, nodeId: { notIn: ids } },
    select: { outputJson: true },
  })
  const questions = await db().question.findMany({
    where: { run, createdAt: { lt: first.startedAt } },
    select: { formJson: true },
  })
  return [
    steps.map(({ outputJson }) => storedStep.output.read(outputJson)),
    questions.map(({ formJson }) => storedQuestion.form.read(formJson)),
  ]
}

/** The revisions that have run and can call another system, each as `workflowId:revision`. */
export async function revisionsCallingOutside(): Promise<string[]> {
  const found: string[] = []
  for (const { workflowId, revision } of await db().run.groupBy({ by: ['workflowId', 'revision'] })) {
    const { nodes } = await definitionAt(workflowId, revision)
    if (nodes.some(callsOutside)) found.push(`${workflowId}:${revision}`)
  }
  return found
}
