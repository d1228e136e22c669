import { expect, onTestFinished, test, vi } from 'vitest'
import { closeDb } from '@/lib/platform/db/client'
import { send } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { freePort } from '@/test/free-port'
import { failureReply } from './_shared/dispatch'

useDatabase()

const outcomeOf = async (reply) => [reply.status, (await reply.json()).error.code]

test('a fault is the server’s own while the database answers', async () => {
  expect(await outcomeOf(await failureReply(new TypeError('a bug')))).toEqual([500, 'internal'])
})

test.each(['GET /runs', 'POST /mcp', 'POST /hooks/any'])(
  'without the database, %s names it',
  async (line) => {
    await closeDb()
    vi.stubEnv('DATABASE_URL', `postgres://nobody@127.0.0.1:${await freePort()}/none`)
    onTestFinished(async () => {
      await closeDb()
      vi.unstubAllEnvs()
    })
    const reply = await send(line, { as: null, headers: { authorization: 'Bearer paicha_any' } })
    expect(await outcomeOf(reply)).toEqual([503, 'not-ready'])
  },
)
