import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { runJavascript } from '@/lib/platform/sandbox/javascript/run'
import { forgetRuntime, provenRuntime, runOwnCode } from '@/lib/platform/sandbox/python/runtime'
import { DEFAULT_PYTHON_SETTINGS, getPythonSettings } from '@/lib/platform/sandbox/settings'
import { languageOf } from '@/lib/workflow/analysis/node-texts'
import { causeOf, tally } from '@/lib/workflow/gate-result'
import type { Check } from './check'
import { publishedWorkflows } from './content-checks'

const inputs = { number: 21 }

function wrongResult({ twice }: JsonObject): Phrase | false {
  return twice !== 42 && { en: 'The test program gave a wrong result.', zh: '测试程序的结果有误。' }
}

export const JAVASCRIPT_CHECK: Check = {
  id: 'javascript',
  title: { en: 'The JavaScript sandbox runs code', zh: 'JavaScript 沙箱可运行代码' },
  group: 'system',
  needsDatabase: false,
  async prove({ signal }) {
    const host = { signal, log: () => {}, call: async () => null }
    const job = { code: 'outputs.twice = inputs.number * 2', inputs }
    return tally([await runJavascript(job, host).then(wrongResult, causeOf)])
  },
}

export const PYTHON_CHECK: Check = {
  id: 'python',
  title: { en: 'The Python sandbox runs code', zh: 'Python 沙箱可运行代码' },
  group: 'system',
  needsDatabase: false,
  async prove({ hasDatabase }) {
    const settings = hasDatabase ? await getPythonSettings() : DEFAULT_PYTHON_SETTINGS
    forgetRuntime()
    try {
      const runtime = await provenRuntime(settings)
      const job = { code: 'outputs["twice"] = inputs["number"] * 2', inputs }
      const name = `Python ${runtime.interpreter.version.join('.')}`
      const note = settings.unconfined
        ? {
            en: `${name}, which an admin lets run without a sandbox.`,
            zh: `${name}，管理员已允许其在沙箱外运行。`,
          }
        : { en: name, zh: name }
      return { ...tally([wrongResult(await runOwnCode(runtime, settings, job))]), note }
    } catch (error) {
      const { en, zh } = causeOf(error)
      const wanted = settings.interpreter !== null || settings.unconfined || (hasDatabase && (await isUsed()))
      if (wanted) return tally([{ en, zh }])
      return { absent: { en: `Optional, and not set up. ${en}`, zh: `可选功能，尚未配置。${zh}` } }
    }
  },
}

async function isUsed(): Promise<boolean> {
  const definitions = await Promise.all((await publishedWorkflows()).map(({ load }) => load()))
  return definitions.some(({ nodes }) => nodes.some((node) => languageOf(node) === 'python'))
}
