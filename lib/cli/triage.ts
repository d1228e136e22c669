import { COMMAND_LINE } from '@/lib/accounts/roles'
import { AppError } from '@/lib/base/errors'
import type { Language } from '@/lib/base/language'
import { VULN_TRIAGE } from '@/lib/library/built-ins'
import { getPublished } from '@/lib/library/workflows'
import type { Run } from '@/lib/runs/get-run'
import { startTriage } from '@/lib/runs/start-run'
import { readNotice } from '@/lib/triage/entered'
import { canonicalId, readSubject } from '@/lib/triage/ids'
import { checkAnswerKeys } from './answers/answer-file'
import { carryThrough } from './answers/carry-through'
import { openTerminal } from './answers/open-terminal'
import { EXIT, printProgress, printResult } from './output'
import { readJsonFile } from './read-file'
import { prepareFolder, saveReports } from './report-folder'
import { subjectText } from './subject'
import { withDatabase } from './with-database'

export interface TriageOptions {
  out: string
  lang: Language
  answers?: string
  assets?: string
  notice?: string
  id?: string
}

export async function triage(subject: string, options: TriageOptions): Promise<void> {
  // Ignoring it would give a report that seems to rest on the inventory.
  if (options.assets !== undefined) {
    throw new AppError(
      'invalid',
      'assets-unsupported',
      'This release cannot match an asset inventory, so --assets is refused. Give the hosts in the answer to ask_asset_check instead.',
    )
  }
  const text = await subjectText(subject)
  // An empty path, as from an unset shell variable, is an error and not "no file".
  const answers = options.answers === undefined ? {} : await readJsonFile(options.answers)
  const notice = options.notice === undefined ? undefined : readNotice(await readJsonFile(options.notice))
  const interactive = process.stdin.isTTY && process.stderr.isTTY
  const { ids } = readSubject(text)
  if (options.id !== undefined) {
    const id = canonicalId(options.id)
    if (!ids.includes(id)) throw new AppError('invalid', 'id-not-in-text', `The text does not name ${id}.`)
    if (ids.length > 1) answers.ask_vulnerability = { id }
  }
  if (ids.length > 1 && !answers.ask_vulnerability && !interactive) {
    throw new AppError('invalid', 'several-ids', `The text names ${ids.join(', ')}. Choose one with --id.`)
  }
  await prepareFolder(options.out)

  const terminal = interactive ? openTerminal() : null
  const { run, files } = await withDatabase(async () => {
    checkAnswerKeys(answers, (await getPublished(VULN_TRIAGE)).definition, options.answers ?? '--id')
    const runId = await startTriage(COMMAND_LINE, { text, notice, lang: options.lang })
    const ended = await carryThrough(runId, { answers, terminal, language: options.lang })
    return { run: ended, files: await saveReports(ended.reports, options.out) }
  }).finally(() => terminal?.close())

  for (const nodeId of Object.keys(answers)) {
    if (run.questions.some((question) => question.nodeId === nodeId)) continue
    printProgress(`Warning: ${nodeId} was never asked, so its answer was not used.`)
  }
  printResult(run, describe(run, files))
  if (run.status !== 'succeeded') process.exitCode = EXIT.problems
}

function describe({ id, status, error, verdict, vulnerabilityId }: Run, files: string[]): string {
  if (status !== 'succeeded' || !verdict) return `Run ${id}: ${status}\n${error?.message ?? ''}`.trim()
  const provisional = verdict.level === verdict.bestCase ? '' : ` (provisional; at best ${verdict.bestCase})`
  return [
    `${vulnerabilityId}: ${verdict.status.replace('_', ' ')}, risk ${verdict.level}${provisional}`,
    ...(verdict.unconfirmed.length > 0 ? [`Unconfirmed: ${verdict.unconfirmed.join(', ')}`] : []),
    ...(files.length > 0 ? files.map((file) => `Report: ${file}`) : ['No report was wanted.']),
  ].join('\n')
}
