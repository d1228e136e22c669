import { searchAgain, searchAgainSchema } from '@/lib/triage/devices/search'
import { exportSearchSheet, getSearch, listSearches } from '@/lib/triage/searches/read-searches'
import { withdrawalSchema, withdrawSearch } from '@/lib/triage/searches/record-search'
import { parsedJson } from '../_shared/body'
import { XLSX } from '../_shared/download'
import { operation } from '../_shared/operation'
import { languageQuery } from '../_shared/query'

export const SEARCHES = {
  listSearches: operation('GET /runs/{id}/searches', {
    summary: 'List each part’s searches of logs and devices, and the answers that they suggest',
    access: 'viewer',
    errors: ['no-triage'],
    run: ({ params }) => listSearches(params.id),
  }),
  searchDevices: operation('POST /runs/{id}/searches', {
    summary: 'Search the connected detection tools again, in the background',
    details: 'Those that cover the unit, or without `unitId` the organisation itself.',
    access: 'analyst',
    body: parsedJson({ schema: searchAgainSchema, example: { unitId: null } }),
    errors: ['no-triage', 'run-ended', 'unit-not-in-triage'],
    run: async ({ actor, params, body }) => ({ devices: await searchAgain(actor, params.id, body.unitId) }),
  }),
  getSearch: operation('GET /searches/{id}', {
    summary: 'Get a search with its rows',
    access: 'viewer',
    run: ({ params }) => getSearch(params.id),
  }),
  getSearchSheet: operation('GET /searches/{id}/sheet', {
    summary: 'Download a search’s rows',
    access: 'viewer',
    query: languageQuery,
    mediaType: XLSX,
    run: ({ params, query }) => exportSearchSheet(params.id, query.lang),
  }),
  withdrawSearch: operation('POST /searches/{id}/withdraw', {
    summary: 'Stop a search from counting',
    details: 'One that has hits needs a `reason`.',
    access: 'analyst',
    body: parsedJson({ schema: withdrawalSchema, example: { reason: 'The log of another site.' } }),
    errors: ['reason-needed', 'run-ended'],
    run: ({ actor, params, body }) => withdrawSearch(actor, params.id, body.reason),
    reply: ({ params }) => getSearch(params.id),
  }),
}
