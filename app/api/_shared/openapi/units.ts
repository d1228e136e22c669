import { z } from 'zod'
import { hostTableSchema } from '@/lib/triage/rules/entered'
import { UNIT_STATES } from '@/lib/triage/rules/units'
import { dueSchema, removalSchema, sendingSchema } from '@/lib/triage/units/send'
import { unitSchema } from '@/lib/triage/units/unit-list'
import { pastedSchema } from '@/lib/triage/units/units'
import { XLSX } from '../download'
import { BODIES, QUERIES } from '../requests'
import type { Operations } from './operation'
import { anyObject, runReply } from './replies'

const named = z.object({ id: z.string(), name: z.string() })
const unitReply = named.extend({ assignee: z.string().nullable(), email: z.string().nullable() })
const listReply = z.object({ units: z.array(unitReply) })
const state = z.enum(UNIT_STATES)
const boardReply = z.object({
  units: z.array(
    named.extend({
      state,
      verdict: anyObject,
      dueAt: z.iso.datetime().nullable(),
      lateMinutes: z.int().nullable(),
    }),
  ),
  removed: z.array(named.extend({ state, at: z.iso.datetime(), reason: z.string() })),
})

export const UNITS: Operations = {
  'GET /api/v1/units': { id: 'listUnits', summary: 'List the units', access: 'viewer', reply: listReply },
  'POST /api/v1/units': {
    id: 'addUnits',
    summary: 'Add units, one a line',
    access: 'analyst',
    json: { schema: pastedSchema, example: { text: 'North office\nSouth office, it@south.example' } },
    reply: listReply.extend({ added: z.int(), known: z.int() }),
  },
  'PUT /api/v1/units/{id}': {
    id: 'updateUnit',
    summary: 'Change a unit',
    access: 'analyst',
    json: { schema: unitSchema, example: { name: 'North office', assignee: 'analyst', email: null } },
    reply: unitReply,
  },
  'DELETE /api/v1/units/{id}': {
    id: 'deleteUnit',
    summary: 'Take a unit off the list; its triages keep it',
    access: 'analyst',
    reply: z.object({ deleted: z.literal(true) }),
  },
  'GET /api/v1/runs/{id}/units': {
    id: 'getUnitBoard',
    summary: 'Get each unit’s progress and verdict',
    access: 'viewer',
    reply: boardReply,
  },
  'POST /api/v1/runs/{id}/units': {
    id: 'sendToUnits',
    summary: 'Send the triage’s questions to units',
    access: 'analyst',
    json: {
      schema: sendingSchema,
      example: { unitIds: ['0190c3a2-7c1e-7000-8000-000000000001'], due: '2026-04-24T17:00' },
    },
    reply: boardReply.extend({ sent: z.int() }),
  },
  'PUT /api/v1/runs/{id}/units/{unitId}': {
    id: 'setUnitDue',
    summary: 'Change a unit’s due date',
    access: 'analyst',
    json: { schema: dueSchema, example: { due: '2026-04-27' } },
    reply: boardReply,
  },
  'POST /api/v1/runs/{id}/units/{unitId}/removal': {
    id: 'removeUnit',
    summary: 'Take a unit off the triage, with a reason that the report prints',
    access: 'analyst',
    json: { schema: removalSchema, example: { reason: 'Merged into the north office in March.' } },
    reply: boardReply,
  },
  'GET /api/v1/runs/{id}/units/{unitId}/hosts': {
    id: 'getUnitHosts',
    summary: 'Get a unit’s host table',
    access: 'viewer',
    reply: z.object({ hosts: z.array(anyObject), version: z.int() }),
  },
  'PUT /api/v1/runs/{id}/units/{unitId}/hosts': {
    id: 'setUnitHosts',
    summary: 'Replace a unit’s host table',
    access: 'analyst',
    json: {
      schema: BODIES.hosts,
      shown: BODIES.hosts.extend({ hosts: hostTableSchema }),
      example: { hosts: [], version: 0 },
    },
    reply: z.object({ version: z.int() }),
  },
  'GET /api/v1/runs/{id}/units/{unitId}/form': {
    id: 'exportUnitForm',
    summary: 'Download a unit’s questions as a form',
    access: 'viewer',
    query: QUERIES.report,
    reply: XLSX,
  },
  'POST /api/v1/runs/{id}/units/{unitId}/form': {
    id: 'importUnitForm',
    summary: 'Take in the form that a unit returned',
    access: 'analyst',
    query: QUERIES.returnedForm,
    raw: 'upload',
    reply: z.object({ answered: z.int(), corrected: z.int(), unchanged: z.int(), blank: z.int() }),
  },
  'POST /api/v1/questions/{id}/correction': {
    id: 'correctAnswer',
    summary: 'Answer a finding question late, or correct its answer',
    access: 'analyst',
    query: QUERIES.wait,
    json: { schema: BODIES.answer, example: { values: { finding: 'yes', hosts: ['shop-01'] } } },
    reply: runReply,
  },
}
