import { isAppError, messageOf } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { forgetRuntime, provenRuntime, runOwnCode } from './python/runtime'
import { getPythonSettings } from './settings'

export interface PythonStatus {
  available: boolean
  /** Why it is not available, and how to change that. */
  reason?: Phrase
  version: string | null
  /** The program that runs, after any shim. */
  executable: string | null
  confined: boolean
}

/** Whether Python nodes can run in this process. Cached, unless `fresh`. */
export async function pythonStatus({ fresh = false } = {}): Promise<PythonStatus> {
  const settings = await getPythonSettings()
  const confined = !settings.unconfined
  if (fresh) forgetRuntime()
  try {
    const { executable, version } = (await provenRuntime(settings)).interpreter
    return { available: true, version: version.join('.'), executable, confined }
  } catch (error) {
    const reason = isAppError(error) ? error.phrase : verbatim(messageOf(error))
    return { available: false, reason, version: null, executable: null, confined }
  }
}

// Looking inside a package would import it, which is harmless only for our own stand-ins.
const FIND_MISSING = `import sys
from importlib.util import find_spec
def lacks(name):
    top = name.partition(".")[0]
    wanted = name if top == "flocks" else top
    try:
        return not top.isidentifier() or (wanted not in sys.modules and find_spec(wanted) is None)
    except ImportError:
        return True
outputs["missing"] = [name for name in inputs["names"] if lacks(name)]`

/** Those of `names` that code could not import; `a.b` counts as `a`, except under `flocks`. Null without Python. */
export async function pythonModulesMissing(names: string[]): Promise<string[] | null> {
  const settings = await getPythonSettings()
  try {
    const runtime = await provenRuntime(settings)
    if (names.length === 0) return []
    const { missing } = await runOwnCode(runtime, settings, { code: FIND_MISSING, inputs: { names } })
    return missing as string[]
  } catch {
    return null
  }
}
