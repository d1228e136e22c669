import { z } from 'zod'
import { faultSchema, jsonObjectSchema } from '@/lib/base/schemas'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { connectionSchema } from './connection'

const hint = z.boolean().optional()

const listedToolSchema = z.object({
  name: z.string(),
  description: z.string(),
  schema: jsonObjectSchema,
  /** MCP's tool annotations. */
  hints: z.object({
    title: z.string().optional(),
    readOnlyHint: hint,
    destructiveHint: hint,
    idempotentHint: hint,
    openWorldHint: hint,
  }),
  /** It runs only as an MCP task, so it is listed but not offered. */
  unusable: z.literal(true).optional(),
})
export type ListedTool = z.infer<typeof listedToolSchema>

export const storedServer = {
  connection: jsonColumn('McpServer.sealedConnection', connectionSchema),
  tools: jsonColumn('McpServer.toolsJson', z.array(listedToolSchema)),
  failure: jsonColumn('McpServer.failureJson', faultSchema),
}
