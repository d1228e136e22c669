import type { JsonObject } from '@/lib/base/json'
import { formatBytes } from '@/lib/base/limits'
import { crashed, memoryLimit, recursionLimit } from '../errors'
import type { LimitErrors } from '../failure'
import type { CodeJob, Host } from '../host'
import { CODE_LIMITS } from '../limits'
import { Session } from '../session'
import { inSlot } from '../slots'
import { discardEngine, returnEngine, takeEngine } from './pool'

const STACK = formatBytes(CODE_LIMITS.javascriptStackBytes)
const LIMIT_ERRORS: LimitErrors = {
  memory: () => memoryLimit(CODE_LIMITS.javascriptMemoryBytes),
  recursion: () => recursionLimit({ en: `${STACK} of stack`, zh: `${STACK} 栈空间` }),
}

export function runJavascript({ code, inputs }: CodeJob, host: Host): Promise<JsonObject> {
  return inSlot('javascript', host.signal, async () => {
    // Two lines, so that the child can hand the inputs on without parsing them.
    const job = `${JSON.stringify(code)}\n${JSON.stringify(inputs)}\n`
    const engine = takeEngine()
    const session = new Session(engine.channel, host)
    const onClose = (status: number | null, signal: string | null): void =>
      session.stop(crashed(signal ?? `exit ${status}`))
    engine.process.on('close', onClose)
    let reusable = false
    try {
      engine.channel.write(job)
      const ending = await session.ending
      reusable = ending.reusable === true
      if (ending.type === 'failed') throw session.explain(ending, LIMIT_ERRORS)
      return ending.outputs
    } finally {
      engine.process.off('close', onClose)
      if (reusable) returnEngine(engine)
      else discardEngine(engine)
    }
  })
}
