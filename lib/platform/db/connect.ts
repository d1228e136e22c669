import pg from 'pg'
import { AppError, messageOf } from '@/lib/base/errors'

/** One session, for work that Prisma's pool cannot do: session locks and creating databases. */
export async function openConnection(url: string): Promise<pg.Client> {
  try {
    const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 })
    // A lost connection also fails the next query. Unheard, the event would end the process.
    client.on('error', () => {})
    await client.connect()
    return client
  } catch (cause) {
    // A name with several addresses fails with one error for each, and no message of its own.
    const reason = cause instanceof AggregateError ? cause.errors.map(messageOf).join('; ') : messageOf(cause)
    const { host, pathname } = new URL(url)
    throw new AppError(
      'database-unreachable',
      `Cannot connect to the database at ${host}${pathname}: ${reason}. Check DATABASE_URL and that the server is running.`,
      { cause },
    )
  }
}

export async function withConnection<T>(url: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = await openConnection(url)
  try {
    return await use(client)
  } finally {
    await client.end()
  }
}
