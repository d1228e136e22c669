import { missingSql } from '@/lib/platform/db/migrations/drift'
import { readMigrations } from '@/lib/platform/db/migrations/files'

/** Problems with the migrations in a folder laid out like prisma/; none if they add up to its schema. */
export async function checkMigrations(serverUrl: string, folder: string): Promise<string[]> {
  if (readMigrations(folder).length === 0) return ['There are no migrations to check.']
  const sql = await missingSql(serverUrl, folder)
  if (!sql) return []
  return [`schema.prisma has changes that no migration makes. Run: npm run migration -- new NAME\n\n${sql}`]
}
