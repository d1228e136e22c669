import { runFor } from '@/lib/engine/runs/read/veil'
import { getRunAtRest, type Run } from '@/lib/report/runs/get-run'
import { readQuery } from './query'
import { QUERIES } from './requests'
import type { Call } from './route'

/** Does something to a run and replies with it, after `?wait=SECONDS` if that is given. */
export async function runReply(
  { actor, query, request }: Call<unknown>,
  act: () => Promise<string>,
): Promise<Run> {
  const { wait } = readQuery(query, QUERIES.wait)
  return runFor(actor, await getRunAtRest(await act(), wait, request.signal))
}
