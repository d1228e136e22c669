import type { TestProject } from 'vitest/node'
import { migrate } from '../lib/platform/db/migrations/migrate'
import { scratchDatabase, scratchServer } from '../lib/platform/db/scratch'

declare module 'vitest' {
  interface ProvidedContext {
    postgres: { serverUrl: string; template: string }
  }
}

/** One server for the whole run, with a migrated database that each test file copies. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const server = await scratchServer()
  const template = await scratchDatabase(server.url)
  async function teardown(): Promise<void> {
    await template.close()
    await server.close()
  }
  try {
    await migrate(template.url)
  } catch (error) {
    await teardown()
    throw error
  }
  project.provide('postgres', { serverUrl: server.url, template: new URL(template.url).pathname.slice(1) })
  return teardown
}
