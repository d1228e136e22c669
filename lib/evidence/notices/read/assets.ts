import { readAddress } from '@/lib/evidence/matching/addresses'
import { distinct, quote } from './found'
import type { Statement } from './gather'
import type { Found } from './reading'

// A 通报 may be about the reader's own site, which it names by its URL or its address.

const CANDIDATE =
  /(?<![\w.@-])(?:[a-z]{2,8}:\/\/)?(?:[a-z\d-]{1,63}\.){1,8}[a-z\d-]{1,63}(?::\d{1,5})?(?:\/[!-'*-+\--~]*)?/gi
const OWN =
  /[你贵](?:单位|校|院|局|司|公司|中心|厅|部门?|委|行|市|区|县)|涉事|\byour (?:site|server|system|host)\b/i
const FAULTY = /存在|被(?:植入|篡改|入侵|控制)|\b(?:vulnerable|exposed)\b/i
/** Where a reply goes, and where an attack came from. */
const OTHERS =
  /(?:反馈|报送|发送|登录|下载|参考|详见|外[连联]|回连|连接|来自|来源|攻击(?:源|者|方)?|恶意|通信)[^，。；]{0,12}$/
/** The author's own test machine. */
const STAND_IN = /^(?:127|0)\.|(?:^|\.)(?:x{2,}|target|your-?\w+|ip)(?:\.|$)/

/** Only a letter that speaks to its reader names their assets. In an article, an address is an example. */
export function speaksToReader(lines: string[]): boolean {
  return lines.some((line) => OWN.test(line) || /^(?:被通报|责任|隐患|所属)单位/.test(line))
}

/** A URL is cut down to its host, since the rest may be an attack. */
export function readAssets(statements: Statement[]): Found[] {
  return distinct(
    statements.flatMap((statement) => {
      const { text, entry } = statement
      const isLabelled = entry.field === 'address'
      if (!isLabelled && !(OWN.test(text) && FAULTY.test(text))) return []
      return [...text.matchAll(CANDIDATE)].flatMap(({ 0: written, index }) => {
        const before = text.slice(Math.max(index - 30, 0), index)
        const isVersion = /(?:版本[号为：:]*|[A-Za-z](?<!IP|ip)) ?$/.test(before) && /^[\d.]+$/.test(written)
        const address = isVersion || OTHERS.test(before) ? null : readAddress(written)
        return address && !STAND_IN.test(address) ? { ...quote(statement), value: address } : []
      })
    }),
  )
}
