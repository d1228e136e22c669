import {
  deletedTriggerSchema,
  hookQuerySchema,
  hookReplySchema,
  newKeySchema,
  newTriggerSchema,
  triggerChangeSchema,
  triggerListSchema,
  triggerSchema,
} from '@/lib/engine/triggers/schemas'
import type { Operations } from './operation'

export const TRIGGERS: Operations = {
  'GET /api/v1/workflows/{id}/triggers': {
    id: 'listTriggers',
    summary: 'List a workflow’s triggers',
    access: 'viewer',
    reply: triggerListSchema,
  },
  'POST /api/v1/workflows/{id}/triggers': {
    id: 'createTrigger',
    summary: 'Add a schedule or a webhook; only this reply has the key',
    access: 'editor',
    json: { schema: newTriggerSchema, example: { type: 'webhook', name: 'SIEM alerts' } },
    reply: triggerSchema,
  },
  'GET /api/v1/triggers/{id}': {
    id: 'getTrigger',
    summary: 'Get a trigger',
    access: 'viewer',
    reply: triggerSchema,
  },
  'PATCH /api/v1/triggers/{id}': {
    id: 'changeTrigger',
    summary: 'Change, enable or disable a trigger',
    access: 'editor',
    json: { schema: triggerChangeSchema, example: { enabled: true } },
    reply: triggerSchema,
  },
  'DELETE /api/v1/triggers/{id}': {
    id: 'deleteTrigger',
    summary: 'Delete a trigger',
    access: 'editor',
    reply: deletedTriggerSchema,
  },
  'POST /api/v1/triggers/{id}/key': {
    id: 'replaceKey',
    summary: 'Replace a webhook’s key',
    access: 'editor',
    json: { schema: newKeySchema, example: {}, optional: true },
    reply: triggerSchema,
  },
  'POST /api/v1/hooks/{id}': {
    id: 'callWebhook',
    summary: 'Start a run from outside',
    access: 'webhook-key',
    query: hookQuerySchema,
    headers: {
      'Idempotency-Key':
        'A request that repeats it gets the first one’s run, or with another body is refused.',
    },
    raw: 'any',
    reply: hookReplySchema,
  },
}
