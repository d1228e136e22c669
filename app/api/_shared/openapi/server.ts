import { z } from 'zod'
import { secretChangeSchema } from '@/lib/platform/secrets/secrets'
import type { Operations } from './operation'
import { anyObject, secretReply } from './replies'

export const INTELLIGENCE: Operations = {
  'GET /api/v1/vulnerabilities/{id}': {
    id: 'getVulnerability',
    summary: 'Look a vulnerability up',
    access: 'viewer',
    reply: z.object({
      id: z.string(),
      state: z.enum(['PUBLISHED', 'REJECTED', 'RESERVED']),
      cvss: z.object({ score: z.number(), vector: z.string().nullable() }).nullable(),
      kev: z.boolean().nullable(),
      sources: z.array(z.unknown()),
    }),
  },
  'POST /api/v1/intel/import': {
    id: 'importIntelligence',
    summary: 'Import records, a KEV catalog or an archive of them',
    access: 'analyst',
    raw: 'upload',
    reply: z.object({
      records: z.int(),
      kevEntries: z.int(),
      problems: z.array(anyObject),
      unlisted: z.int().optional(),
    }),
  },
}

export const SECRETS: Operations = {
  'GET /api/v1/secrets': {
    id: 'listSecrets',
    summary: 'List the secrets, without their values',
    access: 'editor',
    reply: z.object({ secrets: z.array(secretReply) }),
  },
  'PUT /api/v1/secrets/{name}': {
    id: 'setSecret',
    summary: 'Add or change a secret; what is left out stays',
    access: 'admin',
    json: { schema: secretChangeSchema, example: { value: 'an API key', hosts: ['siem.example.com'] } },
    reply: secretReply,
  },
  'DELETE /api/v1/secrets/{name}': {
    id: 'deleteSecret',
    summary: 'Delete a secret',
    access: 'admin',
    reply: z.object({ name: z.string(), deleted: z.literal(true) }),
  },
}

export const SERVER: Operations = {
  'GET /api/health': {
    id: 'getHealth',
    summary: 'Check that the server is ready',
    access: 'anyone',
    reply: z.object({ status: z.literal('ok') }),
  },
  'GET /api/metrics': {
    id: 'getMetrics',
    summary: 'Get metrics for Prometheus',
    access: 'viewer',
    reply: 'text/plain',
  },
  'GET /api/v1/openapi.json': {
    id: 'getOpenApi',
    summary: 'Get this document',
    access: 'anyone',
    reply: anyObject,
  },
}
