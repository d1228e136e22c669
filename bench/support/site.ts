import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { makeSignature } from 'better-auth/crypto'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import { installationSecret } from '@/lib/platform/config/secret'
import { db } from '@/lib/platform/db/client'
import { type Server, startServer } from '../../e2e/support/server'
import { type Postgres, withPostgres } from './postgres'

export const ADMIN = 'admin@example.test'

/** Requests as one person. A reply other than a success throws. */
export interface Visitor {
  /** The whole body of a page or a file, fetched with a session as a browser would. */
  get(path: string): Promise<Buffer>
  api<Reply>(method: string, path: string, body?: object): Promise<Reply>
  upload<Reply>(
    path: string,
    name: string,
    content: string | Blob,
    fields?: Record<string, string>,
  ): Promise<Reply>
}

export interface Site extends Visitor {
  postgres: Postgres
  server(): Server
  /** `meanwhile` has the database to itself. */
  restart(meanwhile?: () => Promise<void>): Promise<void>
}

/** The built `paicha start` on a new database, visited by an admin. */
export function withSite(use: (site: Site) => Promise<void>): Promise<void> {
  return withPostgres(async (postgres) => {
    const start = (): Promise<Server> =>
      startServer({ home: postgres.home, env: { DATABASE_URL: postgres.url }, quiet: true })
    let server = await start()
    async function restart(meanwhile?: () => Promise<void>): Promise<void> {
      await server.stop()
      await meanwhile?.()
      server = await start()
    }
    try {
      await use({ ...(await visitor(ADMIN, () => server.url)), postgres, server: () => server, restart })
    } catch (error) {
      console.error(server.stderr().slice(-2000))
      throw error
    } finally {
      await server.stop()
    }
  })
}

export async function visitor(email: string, address: () => string): Promise<Visitor> {
  const { token } = await createTokenFor(COMMAND_LINE, { email, role: 'admin' })
  const [cookie, authorization] = [await sessionCookie(email), `Bearer ${token}`]
  async function call(path: string, request: RequestInit): Promise<Response> {
    const reply = await fetch(address() + path, { ...request, redirect: 'manual' })
    if (!reply.ok) assert.fail(`${path} answered ${reply.status}: ${(await reply.text()).slice(0, 500)}`)
    return reply
  }
  return {
    get: async (path) => Buffer.from(await (await call(path, { headers: { cookie } })).arrayBuffer()),
    async api(method, path, body) {
      const headers = { authorization, 'content-type': 'application/json' }
      return (await call(`/api/v1${path}`, { method, headers, body: JSON.stringify(body) })).json()
    },
    async upload(path, name, content, fields = {}) {
      const body = new FormData()
      for (const [field, value] of Object.entries(fields)) body.set(field, value)
      body.set('file', new File([content], name))
      return (await call(`/api/v1${path}`, { method: 'POST', headers: { authorization }, body })).json()
    },
  }
}

/** Signing in is a server action, which would need a browser. */
async function sessionCookie(email: string): Promise<string> {
  const token = randomUUID()
  const expiresAt = new Date(Date.now() + 7 * 86_400_000)
  await db().session.create({ data: { id: randomUUID(), token, expiresAt, user: { connect: { email } } } })
  const signed = `${token}.${await makeSignature(token, installationSecret())}`
  return `paicha.session_token=${encodeURIComponent(signed)}`
}
