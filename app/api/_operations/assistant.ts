import { z } from 'zod'
import { acceptanceSchema, acceptProposal, rejectProposal } from '@/lib/assistant/conversation/decide'
import { addFile } from '@/lib/assistant/conversation/files'
import {
  conversationSchema,
  createConversation,
  deleteConversation,
  listConversations,
  ownConversation,
} from '@/lib/assistant/conversation/store'
import { startTurn, stopTurn, turnSchema } from '@/lib/assistant/conversation/turns'
import { getConversation } from '@/lib/assistant/conversation/view'
import { watchConversation } from '@/lib/assistant/conversation/watch'
import { makePlan, planRequestSchema } from '@/lib/assistant/plan/make-plan'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'
import { passedObject, upload } from '../_shared/body'
import { operation } from '../_shared/operation'

export const PLANS = {
  makePlan: operation('POST /plans', {
    summary: 'Turn a written procedure into linked tasks, storing nothing',
    details: 'With `useModel`, the reply also has `model` and `modelFailure`.',
    access: 'analyst',
    body: passedObject({
      schema: planRequestSchema,
      example: { text: 'Isolate the host, then check that the traffic has stopped.' },
    }),
    run: ({ actor, body }) => makePlan(actor, body),
  }),
}

export const ASSISTANT = {
  listConversations: operation('GET /conversations', {
    summary: 'List your conversations with the assistant, newest first',
    details: 'A conversation and its proposals are their user’s alone: anyone else gets 404.',
    access: 'analyst',
    query: z.object({ workflowId: z.string().optional() }),
    run: async ({ actor, query }) => ({ conversations: await listConversations(actor, query.workflowId) }),
  }),
  createConversation: operation('POST /conversations', {
    summary: 'Begin a conversation',
    details: '`workflowId` tells the assistant which workflow is meant.',
    access: 'analyst',
    body: passedObject({
      schema: conversationSchema,
      example: { workflowId: 'vuln-triage' },
      optional: true,
    }),
    run: ({ actor, body }) => createConversation(actor, body),
  }),
  getConversation: operation('GET /conversations/{id}', {
    summary: 'Get one of your conversations',
    access: 'analyst',
    run: ({ actor, params }) => getConversation(actor, params.id),
  }),
  deleteConversation: operation('DELETE /conversations/{id}', {
    summary: 'Delete one of your conversations',
    access: 'analyst',
    run: ({ actor, params }) => deleteConversation(actor, params.id).then(() => params),
  }),
  addConversationFile: operation('POST /conversations/{id}/files', {
    summary: 'Upload a file to attach to a message',
    access: 'analyst',
    body: upload(NOTICE_LIMITS.fileBytes),
    run: ({ actor, params, body }) => addFile(actor, params.id, body),
  }),
  startTurn: operation('POST /conversations/{id}/turns', {
    summary: 'Send a message, try again, or decide on a waiting call',
    details: 'It returns at once. `confirm` is for the `openCall` of a `waiting` turn.',
    access: 'analyst',
    body: passedObject({
      schema: turnSchema,
      example: { text: 'Add a question about backups after the exposure check' },
    }),
    errors: ['turn-running', 'nothing-to-confirm', 'nothing-to-retry'],
    run: ({ actor, params, body }) => startTurn(actor, params.id, body),
    reply: ({ actor, params }) => getConversation(actor, params.id),
  }),
  watchConversation: operation('GET /conversations/{id}/events', {
    summary: 'Follow the running turn',
    details:
      'Server-sent events until it ends: `{view}` with the last turn, and `{partial}` with the reply so far.',
    access: 'analyst',
    mediaType: 'text/event-stream',
    async run({ actor, params }) {
      await ownConversation(actor, params.id)
      return streamEvents((left) => watchConversation(actor, params.id, left))
    },
  }),
  stopTurn: operation('POST /conversations/{id}/stop', {
    summary: 'Stop the running turn',
    access: 'analyst',
    run: ({ actor, params }) => stopTurn(actor, params.id),
    reply: ({ actor, params }) => getConversation(actor, params.id),
  }),
  acceptProposal: operation('POST /proposals/{id}/accept', {
    summary: 'Store an edit that the assistant proposed to you',
    details: 'It may be held like any edit; `holdToken` overrides.',
    access: 'editor',
    body: passedObject({ schema: acceptanceSchema, example: {}, optional: true }),
    errors: ['held', 'proposal-decided'],
    run: ({ actor, params, body }) => acceptProposal(actor, params.id, body),
  }),
  rejectProposal: operation('POST /proposals/{id}/reject', {
    summary: 'Reject an edit that the assistant proposed to you',
    access: 'analyst',
    run: ({ actor, params }) => rejectProposal(actor, params.id).then(() => params),
  }),
}

function streamEvents(watch: (left: AbortSignal) => AsyncGenerator<unknown>): Response {
  const left = new AbortController()
  const events = watch(left.signal)
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const { done, value } = await events.next()
      if (left.signal.aborted) return
      if (done) stream.close()
      else stream.enqueue(Buffer.from(`data: ${JSON.stringify(value)}\n\n`))
    },
    cancel: () => left.abort(),
  })
  // These keep a compressor and nginx from holding events back.
  const unbuffered = { 'cache-control': 'no-store, no-transform', 'x-accel-buffering': 'no' }
  return new Response(body, { headers: { 'content-type': 'text/event-stream', ...unbuffered } })
}
