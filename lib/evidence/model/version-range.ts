import { z } from 'zod'

const versionBoundSchema = z.object({ version: z.string(), inclusive: z.boolean() })
export type VersionBound = z.infer<typeof versionBoundSchema>

/** Versions that are affected. What cannot be read is kept as text and never counts as safe. */
export const versionRangeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('exact'), version: z.string() }),
  z.object({
    kind: z.literal('between'),
    from: versionBoundSchema.nullable(),
    to: versionBoundSchema.nullable(),
  }),
  /** `isCommits`: it was understood, as commits, which say nothing about release numbers. */
  z.object({ kind: z.literal('unreadable'), text: z.string(), isCommits: z.boolean().optional() }),
])
export type VersionRange = z.infer<typeof versionRangeSchema>
