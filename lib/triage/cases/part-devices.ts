import { topicsOf } from '@/lib/evidence/connectors/operations'
import type { SearchTopic } from '@/lib/evidence/searches/model'
import { db } from '@/lib/platform/db/client'
import { getDetectionTools } from '@/lib/triage/settings'
import type { PartKey } from './parts'

export interface PartDevice {
  name: string
  topics: SearchTopic[]
  /** Its first search, or one that an analyst asked for, has yet to end. */
  isSearching: boolean
}

/** The connected tools that cover a part, while its triage can still take a search. */
export async function listPartDevices({ runId, unitId }: PartKey): Promise<PartDevice[]> {
  const tools = (await getDetectionTools()).flatMap(({ id, name, connection }) =>
    connection?.unitId === unitId ? { id, name, topics: topicsOf(connection.type) } : [],
  )
  if (tools.length === 0) return []
  const [searchable, open, rows] = await Promise.all([
    db().run.count({ where: { id: runId, purpose: 'real', status: { notIn: ['failed', 'cancelled'] } } }),
    db().question.count({ where: { runId, state: 'open' } }),
    db().deviceSearch.findMany({ where: { runId }, omit: { asked: true } }),
  ])
  return (searchable > 0 ? tools : []).map(({ id, ...tool }) => {
    const row = rows.find(({ toolId }) => toolId === id)
    return { ...tool, isSearching: row ? row.againAt !== null && row.failures === 0 : open > 0 }
  })
}
