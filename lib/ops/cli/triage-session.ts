import { createHash } from 'node:crypto'
import path from 'node:path'
import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { waitingForSlowSources } from '@/lib/evidence/intel/consult'
import { getInventory, type InventorySummary, importInventory } from '@/lib/evidence/inventory/inventories'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { audit, storedAuditDetail } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Run } from '@/lib/report/runs/get-run'
import { carryThrough } from './answers/carry-through'
import { openTerminal } from './answers/terminal'
import { EXIT, printProgress } from './output'
import { readBytes } from './read-file'
import { prepareFolder } from './report-folder'
import { withDatabase } from './with-database'

export interface TriageOptions {
  out: string
  lang: Language
  answers?: string
  assets?: string
  notice?: string
  id?: string
}

/** The options, with their JSON files read. */
export interface Request {
  options: TriageOptions
  answers: JsonObject
  corrections: JsonObject | undefined
  interactive: boolean
}

interface Session {
  /** Imports `--assets`, and returns the ids of the inventories to match. */
  prepareAssets(): Promise<string[]>
  /** Drives a run to its end. One that does not succeed sets the exit code. */
  finish(runId: string, answers: JsonObject): Promise<Run>
}

export async function inSession(
  { options, interactive }: Request,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  const assets =
    options.assets === undefined ? null : { file: options.assets, bytes: await readBytes(options.assets) }
  await prepareFolder(options.out)
  const terminal = interactive ? openTerminal() : null
  const session: Session = {
    prepareAssets: async () => (assets ? [await importAssets(assets.file, assets.bytes)] : []),
    async finish(runId, answers) {
      const run = await carryThrough(runId, { answers, terminal, language: options.lang })
      for (const nodeId of Object.keys(answers)) {
        if (run.questions.some((question) => question.nodeId === nodeId)) continue
        printProgress(`Warning: ${nodeId} was never asked, so its answer was not used.`)
      }
      if (run.status !== 'succeeded') process.exitCode = EXIT.problems
      return run
    },
  }
  await withDatabase(() => waitingForSlowSources(() => work(session))).finally(() => terminal?.close())
}

export function describeRun({ id, status, error, verdict, vulnerabilityId }: Run): string {
  if (status !== 'succeeded' || !verdict) return `Run ${id}: ${status}\n${error?.message ?? ''}`.trim()
  const provisional = verdict.level === verdict.bestCase ? '' : ` (provisional; at best ${verdict.bestCase})`
  return [
    `${vulnerabilityId}: ${verdict.status.replace('_', ' ')}, risk ${verdict.level}${provisional}`,
    ...(verdict.unconfirmed.length > 0 ? [`Unconfirmed: ${verdict.unconfirmed.join(', ')}`] : []),
  ].join('\n')
}

export function reportLines({ status }: Run, files: string[]): string[] {
  if (status !== 'succeeded') return []
  return files.length > 0 ? files.map((file) => `Report: ${file}`) : ['No report was wanted.']
}

const ACTION = 'inventory.fingerprinted'

/** Imports an asset file, unless the very same content is stored already. Returns the inventory's id. */
async function importAssets(file: string, bytes: Uint8Array): Promise<string> {
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  const stored = await findStored(sha256)
  const inventory = stored ?? (await importInventory(COMMAND_LINE, { fileName: path.basename(file), bytes }))
  const { id, revision, name, components, hosts, unread, warnings } = inventory
  if (!stored) await db().$transaction((tx) => audit(tx, COMMAND_LINE, ACTION, sha256, { id, revision }))
  printProgress(
    `${stored ? 'Using the stored' : 'Imported the'} inventory “${name}”: components ${components}, hosts ${hosts}, unread rows ${unread}.`,
  )
  for (const { en } of warnings) printProgress(`Warning: ${en}`)
  return id
}

async function findStored(sha256: string): Promise<InventorySummary | null> {
  const event = await db().auditEvent.findFirst({
    where: { subjectId: sha256, action: ACTION },
    orderBy: { id: 'desc' },
  })
  if (!event?.detailJson) return null
  const { id, revision } = z
    .object({ id: z.string(), revision: z.int() })
    .parse(storedAuditDetail.read(event.detailJson))
  return (await db().inventory.count({ where: { id, revision } })) > 0 ? getInventory(id) : null
}
