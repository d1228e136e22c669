import { isAppError } from '@/lib/base/errors'
import { listRemoteTools } from '@/lib/engine/tools/mcp/client'
import { getJson } from '@/lib/evidence/intel/service'
import { fetchProvider } from '@/lib/platform/models/providers/http'
import { sendMail } from '@/lib/platform/notify/email'
import { sendHook } from '@/lib/platform/notify/hook'
import { sendGuarded } from '@/lib/platform/outbound/client'

export interface Call {
  caller: keyof typeof CALLERS
  /** An address, or a mail server's settings. */
  to: unknown
  proxy?: string
}

const MESSAGE = { id: 'm1', event: 'test', subject: '排查', lines: [], url: 'http://paicha.test' }

/** Each throws, or gives a failure, unless it gets through. */
const CALLERS = {
  workflow: (url) => sendGuarded({ method: 'GET', url }),
  robot: (url) => sendHook({ kind: 'webhook', url, secret: null }, MESSAGE),
  source: (url) =>
    getJson({ name: 'Mirror', address: url + crypto.randomUUID(), key: null, fault: null }, url),
  model: async (url) => (await fetchProvider({ model: 'm', baseUrl: url, apiKey: null }, url, {})).text(),
  mcp: (url) => listRemoteTools({ name: 'siem', connection: { transport: 'http', url }, timeoutSeconds: 60 }),
  mail: (server) => sendMail(server, 'li@example.test', MESSAGE),
}

/** For each call, “ok” or why not. */
export async function callEach(calls: Call[]): Promise<string[]> {
  const outcomes = []
  for (const { caller, to, proxy = '' } of calls) {
    process.env.HTTPS_PROXY = proxy
    const outcome = await CALLERS[caller](to).catch((error) =>
      isAppError(error) ? { reason: error.phrase } : Promise.reject(error),
    )
    outcomes.push(outcome?.reason?.en ?? 'ok')
  }
  process.env.HTTPS_PROXY = ''
  return outcomes
}
