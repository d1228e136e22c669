import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll, beforeAll, inject } from 'vitest'
import { installPlugins } from '@/lib/ops/plugins'
import { closeDb } from '@/lib/platform/db/client'
import type { OpenDatabase } from '@/lib/platform/db/embedded/attach'
import { closeQueue } from '@/lib/platform/db/queue'
import { scratchDatabase } from '@/lib/platform/db/scratch'

/** Gives this test file its own migrated database and data folder, and the engine its plugins. */
export function useDatabase(): void {
  let database: OpenDatabase | undefined
  let home: string | undefined
  installPlugins()

  beforeAll(async () => {
    const postgres = inject('postgres')
    if (!postgres) throw new Error('A test that uses the database must be named *.db.test.ts.')
    database = await scratchDatabase(postgres.serverUrl, postgres.template)
    home = await mkdtemp(path.join(tmpdir(), 'paicha-test-'))
    process.env.DATABASE_URL = database.url
    process.env.PAICHA_HOME = home
  })

  afterAll(async () => {
    await closeQueue()
    await closeDb()
    await database?.close()
    if (home) await rm(home, { recursive: true, force: true })
  })
}
