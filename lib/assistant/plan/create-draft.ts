import { z } from 'zod'
import { parseWith, rule } from '@/lib/base/parse-with'
import { createWorkflow, type StoredWorkflow, withName } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { checkNodeCount, readDefinition } from '@/lib/workflow/definition'
import { TASK_TYPES, type Task } from '../planner/model'
import { draftOf } from './draft'

export const taskSchema = z.object({
  id: z.string(),
  type: z.enum(TASK_TYPES),
  text: z.string().trim().min(1),
  dependsOn: z.array(z.string()),
  when: z
    .array(z.object({ condition: z.string(), holds: z.boolean() }))
    .max(100)
    .optional(),
  stops: z.boolean().optional(),
  cautions: z.array(z.string()).optional(),
  remarks: z.array(z.string()).optional(),
})

export const conditionSchema = z.object({
  id: z.string(),
  text: z.string(),
  outcome: z.boolean().optional(),
  task: z.string().optional(),
})

const requestSchema = z.object({
  name: z.string().nullish(),
  tasks: z
    .array(taskSchema)
    .min(1, rule({ en: 'must hold a task', zh: '至少需要一项任务' }))
    .refine(
      isInOrder,
      rule({
        en: 'must have distinct ids, and wait only for earlier tasks',
        zh: '编号不能重复，且只能依赖排在前面的任务',
      }),
    ),
  notes: z.array(z.string()),
  conditions: z.array(conditionSchema).optional(),
})

/** `request` is a plan, perhaps corrected by a person, with an optional `name`. */
export async function createDraft(actor: Actor, request: unknown): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  const { name, ...plan } = parseWith(requestSchema, request)
  checkNodeCount(plan.tasks.length)
  const inventories = await db().inventory.findMany({ select: { id: true }, orderBy: { id: 'asc' } })
  const definition = readDefinition(
    draftOf(
      plan,
      inventories.map(({ id }) => id),
    ),
  )
  return createWorkflow(actor, withName(definition, name), await currentSetup(), {
    en: 'Created from a procedure',
    zh: '由规程生成',
  })
}

function isInOrder(tasks: Task[]): boolean {
  const seen = new Set<string>()
  return tasks.every(
    ({ id, dependsOn }) => dependsOn.every((each) => seen.has(each)) && !seen.has(id) && seen.add(id),
  )
}
