import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { fetchRecord } from './cve/look-up'
import { fetchEpss } from './epss/fetch'
import { downloadKev } from './kev/look-up'
import { fetchNvd } from './nvd/fetch'
import { fetchOsv } from './osv/fetch'
import { forgetFailure, impatient, reasonOf, type Service } from './service'
import { type LiveSource, loadServices, sourceSchema } from './sources'
import { fetchThreatBook } from './threatbook/fetch'

export interface SourceTest {
  works: boolean
  message: Phrase
}

const WELL_KNOWN_ID = 'CVE-2021-44228'
const FETCHERS = {
  cve: fetchRecord,
  nvd: fetchNvd,
  osv: fetchOsv,
  epss: fetchEpss,
  threatbook: fetchThreatBook,
}

/** Asks the service now, whatever is cached and however lately it failed. */
export async function testSource(actor: Actor, name: unknown): Promise<SourceTest> {
  requireRole(actor, 'admin')
  const source = parseWith(sourceSchema, name)
  const service = (await loadServices())[source]
  const started = Date.now()
  const failure = await failureOf(source, service)
  const ms = Date.now() - started
  await audit(db(), actor, 'intel.tested', source, { works: !failure })
  const answered = {
    en: `${service.name} answered in ${ms} ms.`,
    zh: `${service.name} 连接正常，用时 ${ms} 毫秒。`,
  }
  return { works: !failure, message: failure ?? answered }
}

async function failureOf(source: LiveSource, service: Service): Promise<Phrase | null> {
  if (source === 'threatbook' && !service.key && !service.fault) {
    return { en: 'Not tested: save a key first.', zh: '未测试：请先保存密钥。' }
  }
  if (service.address === null) {
    return {
      en: 'Not tested: Paicha is offline, and this source has no base URL.',
      zh: '未测试：当前为离线模式，且未配置服务地址。',
    }
  }
  forgetFailure(service)
  if (source === 'kev') return downloadKev(service)
  return FETCHERS[source](impatient(service), WELL_KNOWN_ID).then(() => null, reasonOf)
}
