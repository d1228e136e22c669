import type { ErrorCode } from '@/lib/base/error-codes'
import { actorOfToken } from '@/lib/platform/accounts/tokens'
import { environment } from '@/lib/platform/config/environment'
import { db } from '@/lib/platform/db/client'
import { databaseHasRoom, freeBytes, LEAST_FREE_BYTES } from '@/lib/platform/db/room'
import { inTime } from './in-time'

// What a monitor asks, answered alike by the web app and by a worker's own port.

const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8'
const NO_STORE = { 'cache-control': 'no-store' }

/** However often it is asked, the database tries its disk only this often. */
const ROOM_TRUSTED_MS = 2000
let roomSeenAt = Number.NEGATIVE_INFINITY

/** Whether this process can do its work and store it. Outside services are for `doctor`. */
export async function healthReply(): Promise<Response> {
  try {
    return (await inTime(storageFault())) ?? Response.json({ status: 'ok' }, { headers: NO_STORE })
  } catch {
    return notReady()
  }
}

async function storageFault(): Promise<Response | null> {
  const free = await freeBytes(environment().home)
  if (free !== null && free < LEAST_FREE_BYTES)
    return unavailable('disk-full', 'The data folder’s disk is full.')
  const [database] = await db().$queryRaw<{ readOnly: string }[]>`
    SELECT current_setting('transaction_read_only') AS "readOnly"`
  if (database?.readOnly === 'on') return unavailable('not-ready', 'The database is read-only.')
  if (performance.now() - roomSeenAt < ROOM_TRUSTED_MS) return null
  if (!(await databaseHasRoom())) return unavailable('disk-full', 'The database’s disk is full.')
  roomSeenAt = performance.now()
  return null
}

/** For a token of any role. Workers leave out the database's figures, which would be counted once for each. */
export async function metricsReply(authorization: string | null, role: 'web' | 'worker'): Promise<Response> {
  const token = /^Bearer\s+(\S+)$/i.exec(authorization ?? '')?.[1]
  try {
    if (!token) return unauthenticated('Send an API token, as “Authorization: Bearer TOKEN”.')
    if (!(await inTime(actorOfToken(token)))) return unauthenticated('The token is not valid.')
  } catch {
    return notReady()
  }
  // Loaded by the first scrape, so that a server without one pays nothing.
  const { exposition } = await import('./exposition')
  const figures = role === 'web' ? await (await import('./figures')).databaseFamilies() : []
  return new Response(await exposition(figures), { headers: { ...NO_STORE, 'content-type': METRICS_TYPE } })
}

function unauthenticated(message: string): Response {
  const headers = { ...NO_STORE, 'www-authenticate': 'Bearer' }
  return Response.json(
    { error: { code: 'unauthenticated' satisfies ErrorCode, message } },
    { status: 401, headers },
  )
}

function notReady(): Response {
  return unavailable('not-ready', 'The database does not answer.')
}

function unavailable(code: ErrorCode, message: string): Response {
  return Response.json({ error: { code, message } }, { status: 503, headers: NO_STORE })
}
