import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { describeVulnerability } from '@/lib/evidence/intel/describe'
import { foundAnything, importAs } from '@/lib/evidence/intel/import'
import { checkInventory } from '@/lib/evidence/inventory/check-inventory'
import { searchComponents } from '@/lib/evidence/inventory/component-rows'
import {
  deleteInventory,
  getInventory,
  type ImportRequest,
  importInventory,
  listInventories,
  listUnreadRows,
  previewInventory,
} from '@/lib/evidence/inventory/inventories'
import { readMapping, withPlainWarnings } from '@/lib/evidence/inventory/model'
import { databaseUrl } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import { listWrittenNames, nameOwner, resolutionSchema, resolveNames } from '@/lib/triage/units/unit-names'
import { passedJson, unread, upload, withUpload } from '../_shared/body'
import { operation } from '../_shared/operation'
import { pageNumber } from '../_shared/query'

export const INTELLIGENCE = {
  getVulnerability: operation('GET /vulnerabilities/{id}', {
    summary: 'Look a vulnerability up',
    details:
      '`kev` is `null` when unknown. `sources-unavailable` means that no source could say if the id exists.',
    access: 'viewer',
    errors: ['vulnerability-not-found', 'sources-unavailable', 'malformed-id'],
    run: ({ params }) => describeVulnerability(params.id),
  }),
  importIntelligence: operation('POST /intel/import', {
    summary: 'Import records, a KEV catalog, Sigma rules or an archive of them',
    details: 'The file may be of any size. Check `problems`: one that was partly usable is a 200.',
    access: 'analyst',
    body: unread('upload'),
    errors: ['import-failed'],
    async run({ actor, body }) {
      // Archives are read as a stream, so they have no size limit.
      const result = await withUpload(body, Number.POSITIVE_INFINITY, ({ path, name }) =>
        importAs(actor, [name], () =>
          inPool('importIntel', [databaseUrl(), path, name], LIMITS.importSeconds),
        ),
      )
      const [first] = result.problems
      if (foundAnything(result) || !first) return result
      const phrase = { en: `${first.file}: ${first.message.en}`, zh: `${first.file}：${first.message.zh}` }
      throw new AppError('import-failed', phrase, { details: { ...result } })
    },
  }),
}

const previewQuery = z.object({
  mapping: z.string().optional().describe('JSON, as in {"1":{"columns":{"3":"version"}},"2":{"skip":true}}'),
  unitId: z
    .string()
    .optional()
    .describe(
      'The unit that has all its hosts, or `own` for the organisation itself. Empty: as its rows say.',
    ),
})
const importQuery = previewQuery.extend({ name: z.string().optional() })
const FILE_ERRORS: ErrorCode[] = [
  'too-many-components',
  'invalid-mapping',
  'not-an-inventory',
  'no-inventory-columns',
  'unit-not-found',
]

async function toImportRequest(
  { name, mapping, unitId, replaces }: z.infer<typeof importQuery> & { replaces?: string },
  file: { name: string; bytes: Uint8Array },
): Promise<ImportRequest> {
  const unit = unitId ? await nameOwner(unitId) : unitId === '' ? null : undefined
  return { fileName: file.name, bytes: file.bytes, name, mapping: readMapping(mapping), unit, replaces }
}

export const INVENTORIES = {
  listInventories: operation('GET /inventories', {
    summary: 'List the inventories, newest first',
    access: 'viewer',
    run: async () => ({ inventories: (await listInventories()).map(withPlainWarnings) }),
  }),
  importInventory: operation('POST /inventories', {
    summary: 'Import an asset sheet, an SBOM or a scanner’s report',
    access: 'analyst',
    query: importQuery,
    body: upload(LIMITS.uploadBytes),
    errors: FILE_ERRORS,
    run: async ({ actor, query, body }) =>
      importInventory(actor, await toImportRequest(query, body)).then(withPlainWarnings),
  }),
  previewInventory: operation('POST /inventories/preview', {
    summary: 'See how a file would be read, without storing it',
    access: 'analyst',
    query: previewQuery.extend({
      replaces: z.string().optional().describe('The id of the inventory that it would replace.'),
    }),
    body: upload(LIMITS.uploadBytes),
    run: async ({ actor, query, body }) =>
      previewInventory(actor, await toImportRequest(query, body)).then(withPlainWarnings),
  }),
  getInventory: operation('GET /inventories/{id}', {
    summary: 'Get an inventory, with the rows that could not be read',
    access: 'viewer',
    run: async ({ params: { id } }) => ({
      ...withPlainWarnings(await getInventory(id)),
      unreadRows: await listUnreadRows(id),
    }),
  }),
  replaceInventory: operation('POST /inventories/{id}/replace', {
    summary: 'Replace an inventory with a newer file',
    details: 'It keeps its id, its unit and its corrected columns, and gets the next `revision`.',
    access: 'analyst',
    query: importQuery,
    body: upload(LIMITS.uploadBytes),
    errors: FILE_ERRORS,
    run: async ({ actor, params, query, body }) =>
      importInventory(actor, await toImportRequest({ ...query, replaces: params.id }, body)).then(
        withPlainWarnings,
      ),
  }),
  deleteInventory: operation('DELETE /inventories/{id}', {
    summary: 'Delete an inventory',
    access: 'analyst',
    run: ({ actor, params }) => deleteInventory(actor, params.id).then(() => ({ ...params, deleted: true })),
  }),
  listUnitNames: operation('GET /unit-names', {
    summary: 'List the unit names in inventories that are not on the list of units',
    details: 'While `means` is `null`, their hosts count in the organisation’s table.',
    access: 'viewer',
    run: async () => ({ names: await listWrittenNames() }),
  }),
  resolveUnitNames: operation('POST /unit-names', {
    summary: 'Say whom such names mean',
    details: 'It is remembered, and the hosts in triages move accordingly.',
    access: 'analyst',
    body: passedJson({
      schema: resolutionSchema,
      example: { names: [{ name: 'Head office', means: 'own' }] },
    }),
    errors: ['unit-not-found', 'unit-name-taken', 'too-many-units'],
    run: ({ actor, body }) => resolveNames(actor, body),
    reply: async () => ({ names: await listWrittenNames() }),
  }),
  searchInventory: operation('GET /inventories/{id}/components', {
    summary: 'Search an inventory’s components, 50 to a page',
    access: 'viewer',
    query: z.object({ q: z.string().max(500).default(''), page: pageNumber }),
    run: async ({ params, query }) =>
      searchComponents((await getInventory(params.id)).id, query.q, query.page),
  }),
  matchInventory: operation('GET /inventories/{id}/matches', {
    summary: 'Match a vulnerability against an inventory',
    details: 'With no record and no finding it is a 404, never an empty list.',
    access: 'viewer',
    query: z.object({ vulnerability: z.string() }),
    errors: ['no-record-to-match'],
    run: ({ params, query }) => checkInventory(params.id, query.vulnerability),
    reply: (_call, { matches, caveat, ...rest }) => ({
      ...rest,
      caveat: caveat?.en ?? null,
      caveatI18n: caveat,
      matches: matches.map((match) => ({ ...match, reason: match.reason.en, reasonI18n: match.reason })),
    }),
  }),
}
