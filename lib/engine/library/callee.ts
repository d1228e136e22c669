import type { WorkflowSetup } from '@/lib/workflow/validate/setup'
import { definitionAt } from './workflows'

type Callee = Pick<WorkflowSetup, 'fileId' | 'inputs'>

/** Asked for with every edit. A revision never changes, so each is read once. */
const known = new Map<string, { revision: number; callee: Callee }>()

/** What a node that calls this revision needs to know of it. */
export async function calleeAt(id: string, revision: number): Promise<Callee> {
  const before = known.get(id)
  if (before?.revision === revision) return before.callee
  const { id: fileId, inputs } = await definitionAt(id, revision)
  const callee = {
    ...(typeof fileId === 'string' && { fileId }),
    inputs: (inputs ?? []).map(({ key, required = false }) => ({ key, required })),
  }
  known.set(id, { revision, callee })
  return callee
}
