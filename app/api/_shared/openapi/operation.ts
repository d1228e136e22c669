import type { z } from 'zod'
import type { Role } from '@/lib/platform/accounts/roles'

export interface JsonBody {
  /** The very schema that the body is parsed with. */
  schema: z.ZodType
  /** Derived from `schema`, where the address supplies a member or a second schema checks one. */
  shown?: z.ZodType
  example: object
  optional?: true
}

export interface Operation {
  /** A generated client's method name. */
  id: string
  summary: string
  /** The least role that may call it. */
  access: Role | 'anyone' | 'webhook-key'
  query?: z.ZodObject
  headers?: Record<string, string>
  json?: JsonBody
  /** A body that no schema describes: a multipart file, or whatever a sender posts. */
  raw?: 'upload' | 'any'
  /** A JSON reply's schema, or a download's media type. */
  reply: z.ZodType | string
}

/** By method and path, as in `GET /api/v1/runs/{id}`. */
export type Operations = Record<`${string} /api/${string}`, Operation>
