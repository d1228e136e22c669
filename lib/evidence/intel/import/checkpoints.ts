import { z } from 'zod'
import { DAY_MS } from '@/lib/base/time'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { importResultSchema } from './writer'

/** An import that is under way, or was interrupted. */
export interface UnfinishedImport {
  id: string
  name: string
  percent: number
  recordsRead: number
  isRunning: boolean
}

/** All that comes before item number `item` of the file at `position` is stored, and counted in `result`. */
const checkpointSchema = z.object({
  position: z.array(z.number()),
  item: z.number(),
  result: importResultSchema,
})
export type Checkpoint = z.infer<typeof checkpointSchema>
const storedCheckpoint = jsonColumn('IntelImport.checkpointJson', checkpointSchema)

const KEPT_MS = 7 * DAY_MS
const SILENCE_MS = 30_000

export async function loadCheckpoint(id: string): Promise<Checkpoint | null> {
  await db().intelImport.deleteMany({ where: { updatedAt: { lt: new Date(Date.now() - KEPT_MS) } } })
  const row = await db().intelImport.findUnique({ where: { id } })
  return storedCheckpoint.readOrSkip(row?.checkpointJson)
}

export async function saveCheckpoint(
  { id, ...progress }: Omit<UnfinishedImport, 'isRunning'>,
  checkpoint: Checkpoint,
): Promise<void> {
  const data = {
    ...progress,
    name: progress.name.replaceAll('\0', ''),
    checkpointJson: storedCheckpoint.write(checkpoint),
  }
  await db().intelImport.upsert({
    where: { id },
    create: { id, ...data },
    update: data,
    select: { id: true },
  })
}

export async function dropCheckpoint(id: string): Promise<void> {
  await db().intelImport.deleteMany({ where: { id } })
}

export async function listUnfinishedImports(): Promise<UnfinishedImport[]> {
  const rows = await db().intelImport.findMany({
    where: { updatedAt: { gte: new Date(Date.now() - KEPT_MS) } },
    omit: { checkpointJson: true },
    orderBy: { name: 'asc' },
  })
  return rows.map(({ updatedAt, ...row }) => ({
    ...row,
    isRunning: Date.now() - updatedAt.getTime() < SILENCE_MS,
  }))
}
