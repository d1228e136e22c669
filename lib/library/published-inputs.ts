import type { WorkflowSetup } from '@/lib/workflow/validate/setup'
import { definitionAt } from './workflows'

type Inputs = NonNullable<WorkflowSetup['inputs']>

/** Asked for with every edit. A revision never changes, so each is read once. */
const known = new Map<string, { revision: number; inputs: Inputs }>()

export async function inputsAt(id: string, revision: number): Promise<Inputs> {
  const before = known.get(id)
  if (before?.revision === revision) return before.inputs
  const declared = (await definitionAt(id, revision)).inputs ?? []
  const inputs = declared.map(({ key, required = false }) => ({ key, required }))
  known.set(id, { revision, inputs })
  return inputs
}
