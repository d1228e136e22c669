import { z } from 'zod'
import { conditionSchema, taskSchema } from '@/lib/assistant/plan/create-draft'
import { planRequestSchema } from '@/lib/assistant/plan/make-plan'
import { DOUBT_KINDS } from '@/lib/assistant/planner/model'
import type { Operations } from './operation'

export const PLANS: Operations = {
  'POST /api/v1/plans': {
    id: 'makePlan',
    summary: 'Turn a written procedure into linked tasks, storing nothing',
    access: 'analyst',
    json: {
      schema: planRequestSchema,
      example: { text: 'Isolate the host, then check that the traffic has stopped.' },
    },
    reply: z.object({
      tasks: z.array(taskSchema),
      notes: z.array(z.string()),
      conditions: z.array(conditionSchema).optional(),
      doubts: z.array(z.object({ kind: z.enum(DOUBT_KINDS), text: z.string() })).optional(),
      model: z.string().nullish(),
      modelFailure: z.object({ en: z.string(), zh: z.string() }).nullish(),
    }),
  },
}
