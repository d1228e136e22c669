import { triggerFor } from '@/lib/engine/library/fixed-input'
import { changeTrigger, createTrigger, deleteTrigger, replaceKey } from '@/lib/engine/triggers/manage'
import {
  hookQuerySchema,
  newKeySchema,
  newTriggerSchema,
  triggerChangeSchema,
} from '@/lib/engine/triggers/schemas'
import { getTrigger, listTriggers } from '@/lib/engine/triggers/store'
import { receiveWebhook } from '@/lib/engine/triggers/webhook'
import { passedJson, unread } from '../_shared/body'
import { operation } from '../_shared/operation'

export const TRIGGERS = {
  listTriggers: operation('GET /workflows/{id}/triggers', {
    summary: 'List a workflow’s triggers',
    access: 'viewer',
    run: async ({ actor, params }) => ({
      triggers: (await listTriggers(params.id)).map((trigger) => triggerFor(actor, trigger)),
    }),
  }),
  createTrigger: operation('POST /workflows/{id}/triggers', {
    summary: 'Add a schedule or a webhook; only this reply has the key',
    access: 'editor',
    body: passedJson({ schema: newTriggerSchema, example: { type: 'webhook', name: 'SIEM alerts' } }),
    errors: ['too-many-triggers', 'invalid-trigger'],
    run: ({ actor, params, body }) => createTrigger(actor, params.id, body),
  }),
  getTrigger: operation('GET /triggers/{id}', {
    summary: 'Get a trigger',
    access: 'viewer',
    run: async ({ actor, params }) => triggerFor(actor, await getTrigger(params.id)),
  }),
  changeTrigger: operation('PATCH /triggers/{id}', {
    summary: 'Change, enable or disable a trigger',
    access: 'editor',
    body: passedJson({ schema: triggerChangeSchema, example: { enabled: true } }),
    errors: ['invalid-trigger'],
    run: ({ actor, params, body }) => changeTrigger(actor, params.id, body),
  }),
  deleteTrigger: operation('DELETE /triggers/{id}', {
    summary: 'Delete a trigger',
    access: 'editor',
    run: ({ actor, params }) => deleteTrigger(actor, params.id).then(() => ({ ...params, deleted: true })),
  }),
  replaceKey: operation('POST /triggers/{id}/key', {
    summary: 'Replace a webhook’s key',
    access: 'editor',
    body: passedJson({ schema: newKeySchema, example: {}, optional: true }),
    errors: ['not-a-webhook'],
    run: ({ actor, params, body }) => replaceKey(actor, params.id, body),
  }),
  callWebhook: operation('POST /hooks/{id}', {
    summary: 'Start a run from outside',
    access: 'webhook-key',
    query: hookQuerySchema,
    headers: {
      'Idempotency-Key':
        'A request that repeats it gets the first one’s run, or with another body is refused.',
    },
    body: unread('any'),
    errors: ['trigger-disabled', 'idempotency-key-reused'],
    run: ({ params, body }) => receiveWebhook(params.id, body),
  }),
}
