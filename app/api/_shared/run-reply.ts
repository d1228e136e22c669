import { z } from 'zod'
import { parseWith } from '@/lib/base/parse-with'
import { getRun, type Run, waitForRun } from '@/lib/runs/get-run'
import type { Call } from './route'

const waitSchema = z.object({ wait: z.coerce.number().min(0).max(3600) })

/** Does something to a run and replies with it, after `?wait=SECONDS` if that is given. */
export async function runReply({ query, request }: Call<unknown>, act: () => Promise<string>): Promise<Run> {
  const { wait } = parseWith(waitSchema, { wait: query.get('wait') ?? 0 })
  const id = await act()
  await waitForRun(id, wait, request.signal)
  return getRun(id)
}
