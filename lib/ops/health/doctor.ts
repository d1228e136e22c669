import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { packageRoot } from '@/lib/platform/config/package-root'
import { GATES } from '@/lib/report/gates/registry'
import { causeOf, type Gate } from '@/lib/workflow/gate-result'
import type { GateLabel } from '@/lib/workflow/gates'
import manifest from '@/package.json'
import { type CheckResult, couldNotRun, runCheck } from './check'
import { LINKS_CHECK, RULES_CHECK, SECRETS_CHECK, WORKFLOWS_CHECK } from './content-checks'
import { gateCheck, REPORT_CHECK } from './gate-checks'
import { OCR_CHECK } from './ocr-check'
import { JAVASCRIPT_CHECK, PYTHON_CHECK } from './sandbox-checks'
import { CHAT_CHECK, MAIL_CHECK, MCP_CHECK, MODELS_CHECK } from './service-checks'
import { DATABASE_CHECK, DISK_CHECK, QUEUE_CHECK, WORKERS_CHECK } from './system-checks'

export interface Health {
  /** `fault` wins over `red`: with a check that could not run, the list of problems is not whole. */
  verdict: GateLabel
  build: Build
  checks: CheckResult[]
}

interface DoctorOptions {
  gates?: Gate[]
  /** Why the database could not be opened. */
  databaseError?: unknown
}

const CHECKS = [
  DISK_CHECK,
  QUEUE_CHECK,
  WORKERS_CHECK,
  JAVASCRIPT_CHECK,
  PYTHON_CHECK,
  OCR_CHECK,
  MAIL_CHECK,
  CHAT_CHECK,
  MODELS_CHECK,
  MCP_CHECK,
  WORKFLOWS_CHECK,
  SECRETS_CHECK,
  RULES_CHECK,
  LINKS_CHECK,
]

/** Runs every check, whatever the others find. */
export async function checkHealth({ gates = GATES, databaseError }: DoctorOptions = {}): Promise<Health> {
  const database = databaseError
    ? couldNotRun(DATABASE_CHECK, causeOf(databaseError))
    : await runCheck(DATABASE_CHECK, true)
  const others = [...CHECKS, ...gates.map(gateCheck), REPORT_CHECK]
  const hasDatabase = database.verdict !== 'fault'
  const checks = [database, ...(await Promise.all(others.map((check) => runCheck(check, hasDatabase))))]
  const worst = (['fault', 'red'] as const).find((label) => checks.some(({ verdict }) => verdict === label))
  return { verdict: worst ?? 'green', build: await readBuild(), checks }
}

const recordSchema = z.object({ commit: z.string(), tree: z.enum(['clean', 'dirty', 'unknown']) })

export type Build = z.infer<typeof recordSchema> & { version: string }

/** As scripts/build/origin.mjs recorded it. The checkout may have moved on since. */
async function readBuild(): Promise<Build> {
  const { version } = manifest
  try {
    const text = await readFile(/* turbopackIgnore: true */ `${packageRoot()}/dist/origin.json`, 'utf8')
    return { version, ...recordSchema.parse(JSON.parse(text)) }
  } catch {
    return { version, commit: 'unknown', tree: 'unknown' }
  }
}
