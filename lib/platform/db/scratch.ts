import { randomBytes } from 'node:crypto'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { withConnection } from './connect'
import { attachEmbedded, type OpenDatabase } from './embedded/attach'

/** A server to make scratch databases on: the one in `DATABASE_URL`, or else a temporary one. */
export async function scratchServer(): Promise<OpenDatabase> {
  if (process.env.DATABASE_URL) return { url: process.env.DATABASE_URL, close: async () => {} }
  const home = await mkdtemp(path.join(tmpdir(), 'paicha-scratch-'))
  const server = await attachEmbedded(home)
  return {
    url: server.url,
    close: async () => {
      await server.close()
      await rm(home, { recursive: true, force: true })
    },
  }
}

/** A new database beside the one in `serverUrl`, empty or copied from `template`. Closing drops it. */
export async function scratchDatabase(serverUrl: string, template = 'template0'): Promise<OpenDatabase> {
  const name = `paicha_scratch_${randomBytes(8).toString('hex')}`
  await withConnection(serverUrl, (client) =>
    client.query(`create database ${name} template ${client.escapeIdentifier(template)}`),
  )
  const url = new URL(serverUrl)
  url.pathname = name
  return {
    url: url.href,
    close: async () => {
      await withConnection(serverUrl, (client) => client.query(`drop database ${name} with (force)`))
    },
  }
}
