import { constants } from 'node:fs'
import { access, mkdir, stat, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { COMMAND_LINE } from '@/lib/accounts/roles'
import { AppError, messageOf } from '@/lib/base/errors'
import type { Language } from '@/lib/base/language'
import { VULN_TRIAGE } from '@/lib/library/built-ins'
import { getPublished } from '@/lib/library/workflows'
import { getReportFile } from '@/lib/reports/reports'
import type { Run } from '@/lib/runs/get-run'
import { startTriage } from '@/lib/runs/start-run'
import { canonicalId, readSubject } from '@/lib/triage/ids'
import { checkAnswerKeys } from './answers/answer-file'
import { carryThrough } from './answers/carry-through'
import type { Terminal } from './answers/terminal'
import { EXIT, printProgress, printResult } from './output'
import { readJsonFile, readTextFile } from './read-file'
import { withDatabase } from './with-database'

export interface TriageOptions {
  out: string
  lang: Language
  answers?: string
  notice?: string
  id?: string
}

export async function triage(subject: string, options: TriageOptions): Promise<void> {
  const text = await textOf(subject)
  const answers = options.answers ? await readJsonFile(options.answers) : {}
  const notice = options.notice ? await readJsonFile(options.notice) : undefined
  const interactive = process.stdin.isTTY && process.stderr.isTTY
  const { ids } = readSubject(text)
  if (options.id && !ids.includes(canonicalId(options.id))) {
    throw new AppError('invalid', 'id-not-in-text', `The text does not name ${options.id}.`)
  }
  if (options.id && ids.length > 1) answers.ask_vulnerability = { id: canonicalId(options.id) }
  if (ids.length > 1 && !answers.ask_vulnerability && !interactive) {
    throw new AppError('invalid', 'several-ids', `The text names ${ids.join(', ')}. Choose one with --id.`)
  }
  await prepareFolder(options.out)

  const terminal = interactive ? openTerminal() : null
  const { run, files } = await withDatabase(async () => {
    checkAnswerKeys(answers, (await getPublished(VULN_TRIAGE)).definition, options.answers ?? '--id')
    const runId = await startTriage(COMMAND_LINE, { text, notice, lang: options.lang })
    const ended = await carryThrough(runId, { answers, terminal, language: options.lang })
    return { run: ended, files: await saveReports(ended, options.out) }
  }).finally(() => terminal?.close())

  for (const nodeId of Object.keys(answers)) {
    if (run.questions.some((question) => question.nodeId === nodeId)) continue
    printProgress(`Warning: ${nodeId} was never asked, so its answer was not used.`)
  }
  printResult(run, describe(run, files))
  if (run.status !== 'succeeded') process.exitCode = EXIT.problems
}

async function textOf(subject: string): Promise<string> {
  const exists = await stat(subject).then(
    () => true,
    () => false,
  )
  // A mistyped file name must not become the name of a flaw.
  return exists || /^\S+\.(txt|md|html?|pdf|docx?|json)$/i.test(subject.replace(/^https?:.*/i, ''))
    ? readTextFile(subject)
    : subject
}

async function prepareFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true })
    await access(folder, constants.W_OK)
  } catch (cause) {
    throw new AppError('invalid', 'unusable-folder', `Cannot write to ${folder}: ${messageOf(cause)}`, {
      cause,
    })
  }
}

async function saveReports({ reports }: Run, folder: string): Promise<string[]> {
  const files: string[] = []
  for (const { id, fileName } of reports) {
    const file = path.resolve(folder, fileName)
    await writeFile(file, (await getReportFile(id)).bytes)
    files.push(file)
  }
  return files
}

function openTerminal(): Terminal & { close(): void } {
  const reader = createInterface({ input: process.stdin, output: process.stderr })
  // The iterator keeps lines that are typed ahead of their prompt.
  const lines = reader[Symbol.asyncIterator]()
  let closed = false
  reader.on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  reader.on('close', () => {
    closed = true
  })
  return {
    say: printProgress,
    close: () => reader.close(),
    async ask(prompt) {
      if (!closed) {
        reader.setPrompt(prompt)
        reader.prompt()
      }
      return (await lines.next()).value ?? null
    },
  }
}

function describe({ status, error, verdict, vulnerabilityId }: Run, files: string[]): string {
  if (status !== 'succeeded' || !verdict) return `The run ${status}. ${error?.message ?? ''}`.trim()
  const provisional = verdict.level === verdict.bestCase ? '' : ` (provisional; at best ${verdict.bestCase})`
  return [
    `${vulnerabilityId}: ${verdict.status.replace('_', ' ')}, risk ${verdict.level}${provisional}`,
    ...(verdict.unconfirmed.length > 0 ? [`Unconfirmed: ${verdict.unconfirmed.join(', ')}`] : []),
    ...(files.length > 0 ? files.map((file) => `Report: ${file}`) : ['No report was wanted.']),
  ].join('\n')
}
