import { z } from 'zod'
import { FIELDS, FORMATS } from '@/lib/evidence/inventory/model'
import { MATCH_STATUSES } from '@/lib/evidence/model/component'
import { componentsQuery, importQuery, matchesQuery, previewQuery } from '../inventory-requests'
import type { Operations } from './operation'
import { anyObject } from './replies'

const text = z.string()
const contents = z.object({
  format: z.enum(FORMATS),
  components: z.int(),
  hosts: z.int(),
  unread: z.int(),
  warnings: z.array(text),
  takenAt: text.nullable(),
})
const inventory = contents.extend({ id: text, name: text, revision: z.int(), uploadedAt: text })
const component = z.object({
  host: text,
  ip: text.nullable(),
  product: text.nullable(),
  version: text.nullable(),
  place: text,
})
const column = z.object({ heading: text, field: z.enum(FIELDS), secret: z.boolean(), samples: z.array(text) })

export const INVENTORIES: Operations = {
  'GET /api/v1/inventories': {
    id: 'listInventories',
    summary: 'List the inventories',
    access: 'viewer',
    reply: z.object({ inventories: z.array(inventory) }),
  },
  'POST /api/v1/inventories': {
    id: 'importInventory',
    summary: 'Import an asset sheet, an SBOM or a scanner’s report',
    access: 'analyst',
    query: importQuery,
    raw: 'upload',
    reply: inventory,
  },
  'POST /api/v1/inventories/preview': {
    id: 'previewInventory',
    summary: 'See how a file would be read, without storing it',
    access: 'analyst',
    query: previewQuery,
    raw: 'upload',
    reply: contents.extend({
      tables: z.array(z.object({ sheet: text, headerRow: z.int(), rows: z.int(), columns: z.array(column) })),
      sample: z.array(component),
    }),
  },
  'GET /api/v1/inventories/{id}': {
    id: 'getInventory',
    summary: 'Get an inventory, with the rows that could not be read',
    access: 'viewer',
    reply: inventory.extend({ unreadRows: z.array(anyObject) }),
  },
  'POST /api/v1/inventories/{id}/replace': {
    id: 'replaceInventory',
    summary: 'Replace an inventory with a newer file',
    access: 'analyst',
    query: importQuery,
    raw: 'upload',
    reply: inventory,
  },
  'DELETE /api/v1/inventories/{id}': {
    id: 'deleteInventory',
    summary: 'Delete an inventory',
    access: 'analyst',
    reply: z.object({ id: text, deleted: z.literal(true) }),
  },
  'GET /api/v1/inventories/{id}/components': {
    id: 'searchInventory',
    summary: 'Search an inventory’s components',
    access: 'viewer',
    query: componentsQuery,
    reply: z.object({ items: z.array(component), total: z.int() }),
  },
  'GET /api/v1/inventories/{id}/matches': {
    id: 'matchInventory',
    summary: 'Match a vulnerability against an inventory',
    access: 'viewer',
    query: matchesQuery,
    reply: z.object({
      matches: z.array(component.extend({ status: z.enum(MATCH_STATUSES), reason: text })),
      caveat: text.nullable(),
      unread: z.int(),
    }),
  },
}
