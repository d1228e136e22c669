import { z } from 'zod'
import { LIMITS } from '@/lib/base/limits'
import { setHosts } from '@/lib/triage/cases/change-case'
import { exportUnitForm } from '@/lib/triage/forms/export-forms'
import { reasonSchema } from '@/lib/triage/forms/import-batch'
import { importUnitForm } from '@/lib/triage/forms/import-form'
import { dueSchema, setUnitDue } from '@/lib/triage/inbox/move-due'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { correctAnswer } from '@/lib/triage/runs/correct-answer'
import { getBoard, loadUnit } from '@/lib/triage/units/board'
import { removalSchema, removeUnit, sendingSchema } from '@/lib/triage/units/send'
import { unitSchema } from '@/lib/triage/units/unit-list'
import { addUnits, deleteUnit, listUnits, pastedSchema, updateUnit } from '@/lib/triage/units/units'
import { passedJson, upload } from '../_shared/body'
import { XLSX } from '../_shared/download'
import { operation } from '../_shared/operation'
import { languageQuery } from '../_shared/query'
import { answerBody, runAfterWait, waitQuery } from './runs'
import { HOST_ERRORS, hostsBody } from './triage'

export const UNITS = {
  listUnits: operation('GET /units', {
    summary: 'List the units',
    access: 'viewer',
    run: async () => ({ units: await listUnits() }),
  }),
  addUnits: operation('POST /units', {
    summary: 'Add units, one a line',
    access: 'analyst',
    body: passedJson({
      schema: pastedSchema,
      example: { text: 'North office\nSouth office, it@south.example' },
    }),
    errors: ['too-many-units', 'invalid-units'],
    run: ({ actor, body }) => addUnits(actor, body),
    reply: async (_call, counts) => ({ ...counts, units: await listUnits() }),
  }),
  updateUnit: operation('PUT /units/{id}', {
    summary: 'Change a unit',
    access: 'analyst',
    body: passedJson({
      schema: unitSchema,
      example: { name: 'North office', assignee: 'analyst', email: null },
    }),
    errors: ['unit-name-taken'],
    run: ({ actor, params, body }) => updateUnit(actor, params.id, body),
  }),
  deleteUnit: operation('DELETE /units/{id}', {
    summary: 'Take a unit off the list; its triages keep it',
    access: 'analyst',
    run: ({ actor, params }) => deleteUnit(actor, params.id).then(() => ({ deleted: true })),
  }),
  getUnitBoard: operation('GET /runs/{id}/units', {
    summary: 'Get each unit’s progress and verdict',
    access: 'viewer',
    errors: ['no-triage'],
    run: ({ params }) => getBoard(params.id),
  }),
  sendToUnits: operation('POST /runs/{id}/units', {
    summary: 'Send the triage’s questions to units',
    details: 'They are among the run’s `questions`, with `unitId`, and are answered like any other.',
    access: 'analyst',
    body: passedJson({
      schema: sendingSchema,
      example: { unitIds: ['0190c3a2-7c1e-7000-8000-000000000001'], due: '2026-04-24T17:00' },
    }),
    errors: ['nothing-to-ask', 'run-ended'],
    run: ({ actor, params, body }) => sendToUnits(actor, params.id, body),
    reply: async ({ params }, sent) => ({ ...sent, ...(await getBoard(params.id)) }),
  }),
  setUnitDue: operation('PUT /runs/{id}/units/{unitId}', {
    summary: 'Change a unit’s due date',
    details: 'It moves for every flaw of the run’s notice. The unit is told.',
    access: 'analyst',
    body: passedJson({ schema: dueSchema, example: { due: '2026-04-27' } }),
    run: ({ actor, params, body }) => setUnitDue(actor, params.id, params.unitId, body),
    reply: ({ params }) => getBoard(params.id),
  }),
  removeUnit: operation('POST /runs/{id}/units/{unitId}/removal', {
    summary: 'Take a unit off the triage, with a reason that the report prints',
    access: 'analyst',
    body: passedJson({
      schema: removalSchema,
      example: { reason: 'Merged into the north office in March.' },
    }),
    errors: ['unit-has-findings'],
    run: ({ actor, params, body }) => removeUnit(actor, params.id, params.unitId, body),
    reply: ({ params }) => getBoard(params.id),
  }),
  getUnitHosts: operation('GET /runs/{id}/units/{unitId}/hosts', {
    summary: 'Get a unit’s host table',
    access: 'viewer',
    errors: ['no-triage'],
    async run({ params }) {
      const { unit } = await loadUnit(params.id, params.unitId)
      return { hosts: unit.hosts, version: unit.hostsVersion }
    },
  }),
  setUnitHosts: operation('PUT /runs/{id}/units/{unitId}/hosts', {
    summary: 'Replace a unit’s host table, also after the run has succeeded',
    access: 'analyst',
    body: hostsBody,
    errors: HOST_ERRORS,
    run: ({ actor, params: { id, unitId }, body }) =>
      setHosts(actor, id, body.hosts, body.version, { unitId }),
    reply: (_call, version) => ({ version }),
  }),
  exportUnitForm: operation('GET /runs/{id}/units/{unitId}/form', {
    summary: 'Download a unit’s questions as a form',
    access: 'viewer',
    query: languageQuery,
    errors: ['no-triage'],
    mediaType: XLSX,
    run: ({ params, query }) => exportUnitForm(params.id, params.unitId, query.lang),
  }),
  importUnitForm: operation('POST /runs/{id}/units/{unitId}/form', {
    summary: 'Take in the form that a unit returned',
    details: 'A refusal may have `faults: [{cell, message}]` beside `error`.',
    access: 'analyst',
    query: z.object({
      reason: reasonSchema.describe('Why the form goes in, though it is out of date or takes back a risk.'),
    }),
    body: upload(LIMITS.uploadBytes),
    errors: [
      'invalid-form',
      'not-a-form',
      'form-of-another-triage',
      'form-of-another-unit',
      'form-outdated',
      'form-withdraws-risk',
    ],
    run: ({ actor, params, query, body }) =>
      importUnitForm(actor, params.id, params.unitId, { fileName: body.name, bytes: body.bytes }, query),
  }),
  correctAnswer: operation('POST /questions/{id}/correction', {
    summary: 'Answer a finding question late, or correct its answer',
    access: 'analyst',
    query: waitQuery,
    body: answerBody,
    errors: ['question-superseded', 'not-a-finding', 'invalid-answer', 'answer-contradicts-hosts'],
    run: ({ actor, params, body }) => correctAnswer(actor, params.id, body.values),
    reply: runAfterWait,
  }),
}
