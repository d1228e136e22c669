import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import type { JsonObject } from '@/lib/base/json'
import { environment } from '@/lib/platform/config/environment'
import type { CodeJob, Host } from '../protocol'
import type { PythonSettings } from '../settings'
import { getPythonSettings } from '../settings'
import { inSlot } from '../slots'
import { planSandbox } from './bubblewrap'
import { executePython } from './execute'
import { openFolder, openWorkflowFolder } from './folder'
import { inspectInterpreter } from './interpreter'
import type { Runtime } from './launch'

interface Probe {
  key: string
  runtime: Promise<Runtime>
  expiresAt: number
}

/** Short after a failure, so that a repair is noticed by every worker without a restart. */
const KEEP_MS = { success: 600_000, failure: 10_000 }
const OWN_CODE_MS = 30_000

// On the global object because the web and worker bundles share one process.
const shared = globalThis as { paichaPythonProbe?: Probe }

/** An interpreter and a sandbox that have been seen to work together. Rejects with the reason if not. */
export function provenRuntime(settings: PythonSettings): Promise<Runtime> {
  const key = JSON.stringify([settings.interpreter, settings.unconfined, environment().home])
  const known = shared.paichaPythonProbe
  if (known?.key === key && performance.now() < known.expiresAt) return known.runtime
  const probe = { key, runtime: prove(settings), expiresAt: performance.now() + KEEP_MS.success }
  probe.runtime.catch(() => {
    probe.expiresAt = performance.now() + KEEP_MS.failure
  })
  shared.paichaPythonProbe = probe
  return probe.runtime
}

export function forgetRuntime(): void {
  shared.paichaPythonProbe = undefined
}

async function prove(settings: PythonSettings): Promise<Runtime> {
  const interpreter = await inspectInterpreter(settings.interpreter)
  const runtime = { interpreter, sandbox: settings.unconfined ? null : planSandbox(interpreter) }
  await runOwnCode(runtime, settings, { code: 'pass', inputs: {} })
  return runtime
}

/** For Paicha's own questions to the interpreter, which belong to no workflow. */
export async function runOwnCode(
  runtime: Runtime,
  settings: PythonSettings,
  job: CodeJob,
): Promise<JsonObject> {
  const root = await mkdtemp(`${tmpdir()}/paicha-python-`)
  try {
    const host = { signal: AbortSignal.timeout(OWN_CODE_MS), log: () => {}, call: async () => null }
    return await executePython(runtime, settings, await openFolder(root), job, host)
  } finally {
    await rm(root, { recursive: true, force: true })
  }
}

export async function runPython(job: CodeJob, workflowId: string, host: Host): Promise<JsonObject> {
  const settings = await getPythonSettings()
  const runtime = await provenRuntime(settings)
  const folder = await openWorkflowFolder(workflowId)
  return inSlot('python', host.signal, () => executePython(runtime, settings, folder, job, host))
}
