import { LIMITS } from '@/lib/base/limits'
import {
  addTable,
  getFilledTable,
  listTables,
  mapTable,
  removeTable,
  tableMappingSchema,
} from '@/lib/report/tables/tables'
import { getNotice } from '@/lib/triage/notices/notices'
import { passedJson, upload } from '../_shared/body'
import { XLSX } from '../_shared/download'
import { operation } from '../_shared/operation'

export const TABLES = {
  addTable: operation('POST /notices/{id}/tables', {
    summary: 'Upload a regulator’s own xlsx table',
    details: 'Its mapping is proposed from the headings, or is the one last confirmed for the same headings.',
    access: 'analyst',
    body: upload(LIMITS.tableBytes),
    errors: ['not-a-table', 'damaged-file', 'encrypted-file', 'old-office-file'],
    run: ({ actor, params, body }) => addTable(actor, params.id, { fileName: body.name, bytes: body.bytes }),
  }),
  listTables: operation('GET /notices/{id}/tables', {
    summary: 'List a notice’s tables',
    access: 'viewer',
    run: async ({ params }) => ({ tables: await listTables((await getNotice(params.id)).id) }),
  }),
  mapTable: operation('PUT /tables/{id}/mapping', {
    summary: 'Confirm what goes into each column',
    details:
      'A host or IP column gives a row a host, else a system or a unit column one each. A flaw’s id or name splits them by flaw.',
    access: 'analyst',
    body: passedJson({ schema: tableMappingSchema, example: { mapping: [['unit', 'affected', null]] } }),
    errors: ['invalid-mapping'],
    run: ({ actor, params, body }) => mapTable(actor, params.id, body),
  }),
  getFilledTable: operation('GET /tables/{id}/file', {
    summary: 'Download the table, filled with the findings as they stand',
    access: 'viewer',
    errors: ['wrong-state', 'notice-unconfirmed'],
    mediaType: XLSX,
    run: ({ params }) => getFilledTable(params.id),
  }),
  removeTable: operation('DELETE /tables/{id}', {
    summary: 'Remove a table from its notice',
    access: 'analyst',
    run: ({ actor, params }) => removeTable(actor, params.id),
    reply: () => ({ deleted: true }),
  }),
}
