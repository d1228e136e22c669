import { readFile } from 'node:fs/promises'
import type { JsonObject } from '@/lib/base/json'
import { listEvents, pageSchema } from '@/lib/ops/audit/events'
import { exportEvents, exportSchema } from '@/lib/ops/audit/export'
import { OPENAPI_FILE } from '@/lib/ops/cli/serve/routes'
import { packageRoot } from '@/lib/platform/config/package-root'
import { deleteSecret, listSecrets, secretChangeSchema, setSecret } from '@/lib/platform/secrets/secrets'
import { passedJson } from '../_shared/body'
import { type MediaType, type Operation, operation } from '../_shared/operation'

export const SECRETS = {
  listSecrets: operation('GET /secrets', {
    summary: 'List the secrets, without their values',
    access: 'editor',
    run: async ({ actor }) => ({ secrets: await listSecrets(actor) }),
  }),
  setSecret: operation('PUT /secrets/{name}', {
    summary: 'Add or change a secret; what is left out stays',
    details: 'A new one needs both `value` and `hosts`.',
    access: 'admin',
    body: passedJson({
      schema: secretChangeSchema,
      example: { value: 'an API key', hosts: ['siem.example.com'] },
    }),
    run: ({ actor, params, body }) => setSecret(actor, params.name, body),
  }),
  deleteSecret: operation('DELETE /secrets/{name}', {
    summary: 'Delete a secret',
    access: 'admin',
    run: ({ actor, params }) => deleteSecret(actor, params.name).then(() => ({ ...params, deleted: true })),
  }),
}

export const AUDIT = {
  listAuditEvents: operation('GET /audit', {
    summary: 'List the audit log, the newest first',
    details: '50 events at a time. Send `next` as `before`.',
    access: 'admin',
    query: pageSchema,
    run: ({ actor, query }) => listEvents(actor, query),
  }),
  exportAuditEvents: operation('GET /audit/export', {
    summary: 'Download every matching event as CSV',
    access: 'admin',
    query: exportSchema,
    mediaType: 'text/csv; charset=utf-8',
    run: async ({ actor, query }) => ({
      fileName: 'paicha-audit.csv',
      bytes: await exportEvents(actor, query),
    }),
  }),
}

/** These have route files of their own, so that a monitor is answered before the rest has loaded. */
export const PROBES = {
  getHealth: {
    method: 'GET',
    path: '/api/health',
    summary: 'Check that the server is ready',
    access: 'anyone',
    errors: ['not-ready', 'disk-full'],
    mediaType: 'application/json' as MediaType<{ status: 'ok' }>,
  },
  getMetrics: {
    method: 'GET',
    path: '/api/metrics',
    summary: 'Get metrics for Prometheus',
    access: 'viewer',
    tokenOnly: true,
    mediaType: 'text/plain',
  },
} satisfies Record<string, Omit<Operation, 'run'>>

export const SERVER = {
  getOpenApi: operation('GET /openapi.json', {
    summary: 'Get all of this in OpenAPI 3.1',
    // It is the same on every installation, and client generators send no token.
    access: 'anyone',
    mediaType: 'application/json' as MediaType<JsonObject>,
    async run() {
      const bytes = await readFile(/* turbopackIgnore: true */ `${packageRoot()}/${OPENAPI_FILE}`)
      return new Response(bytes, { headers: { 'content-type': 'application/json' } })
    },
  }),
}
