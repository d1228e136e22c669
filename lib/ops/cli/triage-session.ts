import type { JsonObject } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { waitingForSlowSources } from '@/lib/evidence/intel/consult'
import type { Run } from '@/lib/report/runs/get-run'
import { carryThrough } from './answers/carry-through'
import { openTerminal } from './answers/open-terminal'
import { importAssets } from './notice/assets'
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
