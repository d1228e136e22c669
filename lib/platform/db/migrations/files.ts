import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { packageRoot } from '@/lib/platform/config/package-root'

export interface Migration {
  name: string
  sql: string
}

/** As Prisma's engine records it. */
export function checksumOf({ sql }: Migration): string {
  return createHash('sha256').update(sql).digest('hex')
}

export function prismaFolder(): string {
  return path.join(packageRoot(), 'prisma')
}

/** The migrations under a folder laid out like prisma/, oldest first. */
export function readMigrations(folder: string = prismaFolder()): Migration[] {
  const root = path.join(folder, 'migrations')
  return readdirSync(root)
    .filter((name) => /^\d/.test(name))
    .sort()
    .map((name) => ({
      name,
      // Checksums must not depend on how git checked the file out.
      sql: readFileSync(path.join(root, name, 'migration.sql'), 'utf8').replaceAll('\r\n', '\n'),
    }))
}
