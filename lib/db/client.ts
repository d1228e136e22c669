import { PrismaPg } from '@prisma/adapter-pg'
import { type Prisma, PrismaClient } from './generated/client'

export type Transaction = Prisma.TransactionClient

// On the global object because the web and worker bundles share one process, and so one pool.
const shared = globalThis as { paichaDb?: PrismaClient }

/** The process's client. The launcher sets `DATABASE_URL` first, also for the embedded server. */
export function db(): PrismaClient {
  shared.paichaDb ??= new PrismaClient({
    // The adapter reads and writes times as UTC, whatever the server's own zone is.
    adapter: new PrismaPg({ connectionString: databaseUrl(), options: '-c timezone=UTC' }),
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  })
  return shared.paichaDb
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
