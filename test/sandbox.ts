import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll, beforeAll } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { runJavascript } from '@/lib/platform/sandbox/javascript/run'
import { runPython } from '@/lib/platform/sandbox/python/runtime'
import { lacksPrograms } from './programs'

export const NO_PYTHON = lacksPrograms('python3', 'bwrap')
export const CODE_LANGUAGES = NO_PYTHON ? ['javascript'] : ['python', 'javascript']

/** A data folder for a test file that has no database. */
export function useHome(): void {
  beforeAll(() => {
    process.env.PAICHA_HOME = mkdtempSync(path.join(tmpdir(), 'paicha-test-'))
  })
  afterAll(() => rmSync(process.env.PAICHA_HOME, { recursive: true, force: true }))
}

/** Runs code in its sandbox and returns `{outputs}` or `{error}`, with the `log`. A tool echoes its arguments. */
export async function runCode(language, code, options = {}) {
  const { inputs = {}, workflowId = 'test', call = async ({ args }) => args } = options
  let log = ''
  const host = {
    signal: new AbortController().signal,
    log: (text) => {
      log += text
    },
    call,
  }
  const job = { code, inputs }
  try {
    const outputs = await (language === 'python'
      ? runPython(job, workflowId, host)
      : runJavascript(job, host))
    return { outputs, log }
  } catch (error) {
    if (!isAppError(error)) throw error
    return { error: { code: error.code, message: error.message }, log }
  }
}

function statusOf(pid, file = 'status'): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

export function isRunning(pid: number): boolean {
  return /^State:\s+[^ZX\s]/m.test(statusOf(pid))
}

/** The time that its main thread has spent in its own code, in hundredths of a second. */
export function ticksOf(pid: number): number {
  return Number(statusOf(pid, `task/${pid}/stat`).split(') ').at(-1).split(' ')[11] ?? 0)
}

/** Linux only. */
export function descendantsOf(root: number): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean)
  const parents = new Map(pids.map((pid) => [pid, Number(/^PPid:\s+(\d+)/m.exec(statusOf(pid))?.[1])]))
  const below = (parent) => pids.flatMap((pid) => (parents.get(pid) === parent ? [pid, ...below(pid)] : []))
  return below(root)
}
