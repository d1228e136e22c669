import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import product from '@/package.json'

export const BACKUP_FORMAT = 1

/** The first entry, which says what the file is, and the last, which is known only once the rest is written. */
export const [LABEL_ENTRY, MANIFEST_ENTRY] = ['paicha-backup.json', 'manifest.json']
export const KEY_ENTRY = 'secret'

const sha256 = z.string().regex(/^[0-9a-f]{64}$/)

export const labelSchema = z.object({ format: z.int().min(1), release: z.string() })

const tableSchema = z.object({ name: z.string(), columns: z.array(z.string()), rows: z.int(), sha256 })

/** Paths and targets have one character for each byte, since a file's name need not be UTF-8. */
const path = z.string().regex(/^[^\0\u0100-\uffff]+$/)
const fileSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('folder'), path }),
  z.object({ type: z.literal('link'), path, target: path }),
  z.object({ type: z.literal('file'), path, executable: z.boolean(), modifiedMs: z.number(), sha256 }),
])

export const manifestSchema = labelSchema.extend({
  createdAt: z.iso.datetime(),
  postgres: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  tables: z.array(tableSchema),
  sequences: z.array(z.object({ name: z.string(), value: z.string().regex(/^-?\d+$/), used: z.boolean() })),
  files: z.array(fileSchema),
  /** Null if the installation had no key yet. `source` is a path or `PAICHA_SECRET`. */
  key: z.object({ fingerprint: z.string(), source: z.string(), included: z.boolean() }).nullable(),
})

export type Manifest = z.infer<typeof manifestSchema>
export type SavedTable = Manifest['tables'][number]
export type SavedSequence = Manifest['sequences'][number]
export type SavedFile = Manifest['files'][number]

export interface Contents {
  release: string
  createdAt: string
  tables: number
  rows: number
  files: number
}

export function contentsOf({ release, createdAt, tables, files }: Manifest): Contents {
  return {
    release,
    createdAt,
    tables: tables.length,
    rows: tables.reduce((sum, { rows }) => sum + rows, 0),
    files: files.filter(({ type }) => type !== 'folder').length,
  }
}

export function tablePart(name: string): string {
  return `tables/${encodeURIComponent(name.toWellFormed())}`
}

/** By its place in the manifest's `files`. */
export function filePart(index: number): string {
  return `files/${index}`
}

export function damaged(reason: string, cause?: unknown): AppError {
  const message = `The backup is damaged: ${reason}. Nothing was changed. Copy the file again, or use another backup.`
  return new AppError('backup-damaged', message, { cause })
}

export function tooNew(release: string, reason: string): AppError {
  const message = `The backup was made by a newer release: Paicha ${release}, with ${reason}, which this one (${product.version}) does not know. Upgrade Paicha, then restore. Nothing was changed.`
  return new AppError('backup-too-new', message)
}
