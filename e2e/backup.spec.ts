import { readdirSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { withConnection } from '../lib/platform/db/connect'
import { attachEmbedded } from '../lib/platform/db/embedded/attach'
import { scratchDatabase } from '../lib/platform/db/scratch'
import { runCli, startServer, temporaryHome } from './support/server'

const ASKING = {
  start: 'ask',
  nodes: [{ id: 'ask', type: 'ask', prompt: 'Is it so?', fields: [{ key: 'finding', type: 'finding' }] }],
  edges: [],
}

async function paicha(exitCode: number, home: string, args: string[], env = {}) {
  const { code, stdout, stderr } = await runCli(home, [...args, '--json'], env)
  expect(code, stderr).toBe(exitCode)
  return JSON.parse(stdout)
}

test('a backup of nothing, to a folder or to stdout is refused, and makes nothing', async () => {
  const home = temporaryHome()
  const codeOf = async (file: string) => (await paicha(2, home, ['backup', file])).error.code
  expect(await Promise.all([`${home}/file`, `${home}/folder/`, '-'].map(codeOf))).toEqual([
    'nothing-to-back-up',
    'cannot-write',
    'cannot-write',
  ])
  expect(readdirSync(home)).toEqual([])
})

test('a waiting run moves from the embedded database to an outside one and back, and is answered', async () => {
  const [home, outsideHome, files] = [temporaryHome(), temporaryHome(), temporaryHome()]
  writeFileSync(`${files}/ask.json`, JSON.stringify(ASKING))
  // Held for the whole test, which spares each command a start of Postgres.
  const embedded = await attachEmbedded(home)
  const outside = await scratchDatabase(embedded.url)
  const env = { DATABASE_URL: outside.url }
  try {
    const run = await paicha(0, home, ['run', `${files}/ask.json`])
    await paicha(0, home, ['backup', `${files}/there`])
    expect((await paicha(2, outsideHome, ['restore', `${files}/ask.json`], env)).error.code).toBe(
      'not-a-backup',
    )
    await paicha(0, outsideHome, ['restore', `${files}/there`], env)
    const { token } = await paicha(0, outsideHome, ['token', 'create', '--user', 'li@example.test'], env)
    await paicha(0, outsideHome, ['backup', `${files}/back`], env)
    expect(await paicha(0, home, ['restore', `${files}/back`, '--replace'])).toMatchObject({ replaced: true })

    const server = await startServer({ home })
    try {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
      const body = JSON.stringify({ values: { finding: 'yes' } })
      await fetch(`${server.url}/api/v1/questions/${run.questions[0].id}/answer`, {
        method: 'POST',
        headers,
        body,
      })
      const reply = await fetch(`${server.url}/api/v1/runs/${run.id}?wait=60`, { headers })
      expect(await reply.json()).toMatchObject({
        status: 'succeeded',
        output: { ask: { values: { finding: 'yes' } } },
      })
      expect(await paicha(0, home, ['backup', `${files}/live`, '--with-key'])).toMatchObject({
        key: { included: true },
      })
      expect((await paicha(2, home, ['restore', `${files}/live`, '--replace'])).error.code).toBe(
        'database-in-use',
      )
    } finally {
      await server.stop()
    }

    await withConnection(outside.url, (client) =>
      client.query(`INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
        VALUES ('', '', '99990101000000_future', now())`),
    )
    expect((await paicha(2, outsideHome, ['worker'], env)).error.code).toBe('database-too-new')
  } finally {
    await outside.close()
    await embedded.close()
  }
})
