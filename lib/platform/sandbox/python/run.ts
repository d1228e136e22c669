import type { JsonObject } from '@/lib/base/json'
import type { CodeJob, Host } from '../host'
import { getPythonSettings } from '../settings'
import { inSlot } from '../slots'
import { execute } from './execute'
import { openWorkflowFolder } from './folder'
import { provenRuntime } from './runtime'

export async function runPython(job: CodeJob, workflowId: string, host: Host): Promise<JsonObject> {
  const settings = await getPythonSettings()
  const runtime = await provenRuntime(settings)
  const folder = await openWorkflowFolder(workflowId)
  return inSlot('python', host.signal, () => execute(runtime, settings, folder, job, host))
}
