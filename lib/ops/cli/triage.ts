import { AppError } from '@/lib/base/errors'
import { getPublished } from '@/lib/engine/library/workflows'
import { canonicalId, readSubject } from '@/lib/evidence/model/ids'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { inPool } from '@/lib/platform/pool/pool'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { proposalOf } from '@/lib/triage/notices/confirmation'
import { readNotice } from '@/lib/triage/rules/entered'
import { startTriage } from '@/lib/triage/runs/start-triage'
import { checkAnswerKeys } from './answers/carry-through'
import { describePlan, planOf } from './notice/plan'
import { triageNotice } from './notice/triage-notice'
import { printProgress, printResult } from './output'
import { namesFile, readBytes, readJsonFile, subjectText } from './read-file'
import { saveReports } from './report-folder'
import { describeRun, inSession, type Request, reportLines, type TriageOptions } from './triage-session'

export async function triage(subject: string, options: TriageOptions): Promise<void> {
  const request: Request = {
    options,
    // An empty path, as from an unset shell variable, is an error and not "no file".
    answers: options.answers === undefined ? {} : await readJsonFile(options.answers),
    corrections: options.notice === undefined ? undefined : await readJsonFile(options.notice),
    interactive: process.stdin.isTTY && process.stderr.isTTY,
  }
  if (!(await namesFile(subject))) return triageText(subject, request)
  const bytes = await readBytes(subject)
  const read = await inPool('readNotice', [bytes])
  const { reading } = read
  // A text file may hold no notice at all, but a flaw's name or a description of it.
  const plain = read.format === 'text' && readSubject(read.text)
  if (!plain || (reading.flaws.length > 0 && plain.name === null))
    return triageNotice({ file: subject, bytes, read }, request)
  const corrections = { ...proposalOf(reading).notice, ...request.corrections }
  const described = describePlan(planOf({ ...reading, flaws: [] }, corrections, undefined), reading)
  if (plain.name === null) printProgress([`Read ${subject} as a description:`, ...described].join('\n'))
  return triageText(await subjectText(subject), { ...request, corrections })
}

async function triageText(text: string, request: Request): Promise<void> {
  const { options, answers, corrections, interactive } = request
  const notice = corrections && readNotice(corrections)
  const { ids } = readSubject(text)
  if (options.id !== undefined) {
    const id = canonicalId(options.id)
    if (!ids.includes(id)) throw new AppError('id-not-in-text', `The text does not name ${id}.`)
    if (ids.length > 1) answers.ask_vulnerability = { id }
  }
  if (ids.length > 1 && !answers.ask_vulnerability && !interactive) {
    throw new AppError('several-ids', `The text names ${ids.join(', ')}. Choose one with --id.`)
  }
  await inSession(request, async ({ prepareAssets, finish }) => {
    checkAnswerKeys(answers, (await getPublished(VULN_TRIAGE)).definition, options.answers ?? '--id')
    const inventoryIds = await prepareAssets()
    const input = { text, notice, lang: options.lang, ...(inventoryIds.length > 0 && { inventoryIds }) }
    const run = await finish(await startTriage(COMMAND_LINE, input), answers)
    const files = await saveReports(run.reports, options.out)
    printResult({ ...run, files }, [describeRun(run), ...reportLines(run, files)].join('\n'))
  })
}
