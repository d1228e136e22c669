import { db } from '@/lib/db/client'

export const dynamic = 'force-dynamic'

export async function GET(): Promise<Response> {
  try {
    await db().$queryRaw`SELECT 1`
    return Response.json({ status: 'ok' })
  } catch {
    return Response.json(
      { error: { code: 'not-ready', message: 'The database does not answer.' } },
      { status: 503 },
    )
  }
}
