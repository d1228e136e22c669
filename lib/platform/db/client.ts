import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import { type Prisma, PrismaClient } from './generated/client'

export type Transaction = Prisma.TransactionClient

// On the global object because the web and worker bundles share one process, and so one pool.
const shared = globalThis as { paichaDb?: PrismaClient; paichaLostConnections?: number }

/** The process's client. The launcher sets `DATABASE_URL` first, also for the embedded server. */
export function db(): PrismaClient {
  shared.paichaDb ??= new PrismaClient({
    adapter: new PrismaPg(newPool(), { disposeExternalPool: true }),
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  })
  return shared.paichaDb
}

/** Prisma sends a transaction's relation queries all at once, which pg queues with a warning and will refuse. */
class OrderlyClient extends pg.Client {
  private last: Promise<unknown> = Promise.resolve()

  override query(...args: unknown[]): never {
    const send = (): unknown => Reflect.apply(super.query, this, args)
    // The pool's own calls take a callback, and have the connection to themselves.
    if (typeof args.at(-1) === 'function') return send() as never
    this.last = this.last.then(send, send)
    return this.last as never
  }
}

function newPool(): pg.Pool {
  // The adapter reads and writes times as UTC, whatever the server's own zone is.
  const pool = new pg.Pool({
    connectionString: databaseUrl(),
    options: '-c timezone=UTC',
    Client: OrderlyClient,
  })
  const lost = (): void => {
    shared.paichaLostConnections = lostConnections() + 1
  }
  pool.on('connect', (client) => client.on('error', lost))
  // A connection that is shut down during a query tells only that query.
  pool.on('release', (error?: Error & { code?: string }) => /^(57P|08)/.test(error?.code ?? '') && lost())
  return pool
}

/** Rises whenever the process loses a connection, so that an outage can be told from a step's own failure. */
export function lostConnections(): number {
  return shared.paichaLostConnections ?? 0
}

export function databaseUrl(): string {
  const url = process.env.DATABASE_URL
  if (!url) throw new Error('The database is not open. Start the product with the paicha command.')
  return url
}

export async function closeDb(): Promise<void> {
  await shared.paichaDb?.$disconnect()
  shared.paichaDb = undefined
}

/** For `contains`: Prisma hands the text to LIKE as it is. */
export function escapeLike(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&')
}
