import type { JsonObject } from '@/lib/base/json'
import { textOf, timeOf } from '@/lib/base/loose-json'
import { listIds } from '@/lib/evidence/model/ids'
import { isForWebServers, isSigmaRule, listFlawIds } from '@/lib/evidence/sigma/rule'
import type { Item } from '../import/item'
import { loadRows, type Row, storedIntel } from '../store'
import type { ImportFormat } from './source'

// Detection rules are imported and stored like records, but no look-up reads them: a search of logs does.

export const SIGMA_IMPORT: ImportFormat = {
  fileName: /^web_.*\.ya?ml$/i,
  json: { recognises: isSigmaRule, read: sigmaRowOf },
}

export function isSigmaYaml(head: string): boolean {
  return /^["']?logsource["']?:/m.test(head) && /^["']?(detection|title)["']?:/m.test(head)
}

/** Whole and as written, with its author and licence. What cannot be run is kept too, for searches to list. */
function sigmaRowOf(json: JsonObject): Row | Item {
  const aliases = listFlawIds(json)
  if (!isForWebServers(json)) {
    const phrase = {
      en: 'This Sigma rule is not for web servers (category: webserver), so no log that is read here can match it.',
      zh: '该 Sigma 规则不适用于 Web 服务器（category: webserver），无法用于此处支持的日志。',
    }
    return { kind: 'skipped', phrase }
  }
  if (aliases.length === 0) {
    const phrase = {
      en: 'This Sigma rule names no vulnerability. Give it a tag such as cve.2021-44228.',
      zh: '该 Sigma 规则未关联漏洞。请添加形如 cve.2021-44228 的标签。',
    }
    return { kind: 'skipped', phrase }
  }
  return {
    source: 'sigma',
    id: (textOf(json.id) ?? textOf(json.title) ?? aliases.join()).replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 300),
    updatedAt: timeOf(textOf(json.modified ?? json.date)?.replaceAll('/', '-')),
    aliases,
    bodyJson: storedIntel.record.write(json),
  }
}

/** The stored rules for a flaw that has these ids. */
export async function loadSigmaRules(ids: string[]): Promise<JsonObject[]> {
  // A search has its ids in upper case, and a GHSA id is written in lower.
  const rows = await loadRows('sigma', listIds(ids.join('\n')))
  return rows.map(({ bodyJson }) => storedIntel.record.read(bodyJson))
}
