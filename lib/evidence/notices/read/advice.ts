import { compareWritten, toSpans } from '@/lib/evidence/matching/text/branches'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { distinct, quote } from './found'
import type { Statement } from './gather'
import type { Found } from './reading'

// What a notice tells its reader to do about a flaw, and what must hold before the flaw can be used.

export const SIGN_OFF = /^特此|前.{0,20}(反馈|报送)|^[^，。]{0,30}(\d日|办|办公室|局|中心|厅)$|^(抄送|联系)/
const ADVICE =
  /(?<!未)(升级|更新)[至到]|安装.{0,12}补丁|已发布.{0,20}(补丁|修复|新版本)|\b(upgrade|update) to\b|\bfixed in\b/i
const ACTION =
  /升级|更新|补丁|修[复补改]|安装|下载|[禁停启使采]用|禁止|关闭|开启|限制|[删移]除|[配设]置|避免|不要|[拦阻][截断止]|过滤|屏蔽|隔离|下线|迁移|[替更]换|重[启置]|加[强固]|部署|备份|检查|排查|联系|确保|添加|白名单|缓解|建议|请|执行|查杀|注释|\b(?:upgrad|updat|patch|fix|install|appl[yi]|disabl|enabl|restrict|block|remov|set|use|limit|rotat|migrat|contact|turn|do not)/i
/** What a publisher sells, and says of itself. */
const ADVERT =
  /(?:规则|插件|指纹|引擎|策略)(?:版本|升级包|编号|ID)|(?:规则|特征|情报|事件|病毒)[库包]|虚拟补丁|(?:已经?|可以?|均|默认|现)(?:支持|具备|能够).{0,40}(?:检测|防[护御]|扫描|拦截|识别)|支持.{0,30}漏洞.{0,12}(?:检测|防[护御])|(?:检测|防护)(?:能力|规则)|已发布.{0,8}(?:检测|监测|防护)方案|公众号|扫[码描].{0,4}(?:关注|二维码|添加)|长按|点[击个].{0,4}(?:关注|在看|阅读原文)|星标|知识星球|热线|试用|400-?\d{3}|版权|转载|免责|企业级安全产品|本文|致力于|是一[家款个种]|成立于|公司.{0,40}(?:客户|提供了)/
/** From here to the next heading for fixes, a section is about something else. */
const OTHER_SECTION =
  /^(?!官方|临时|通用|厂商|漏洞|正式|安全)[\p{sc=Han}\w]{2,8}(?:解决方案|产品防护|产品支持)$|^(?:产品防护|如何检测.{0,8}|.{0,8}(?:复现|验证|IP|IOC)(?:（.{1,4}）)?)[：:]?$|^\d?漏洞检测$/u
const HEADING =
  /^\p{sc=Han}{0,6}(?:措施|建议|方案|方法|办法|升级|防护|修复|补丁|更新|步骤)[：:]?$|^(?:已发布|暂?无。?|[- ]*END[- ]*|\d\d)$/u
const RUN_IN_HEADING =
  /^.{0,40}?(?<![的下取供布])(?:修复建议|(?:临时缓解|升级修复|官方修复|临时修复)(?:方案|措施))[：: ]?(?=[^，。：:]{4})(?![如为是])/
const RUN_IN_TAIL = /(?:0x)?0\d ?(?:时间[线轴]|参考[链资]|产品支持|.{0,6}产品侧).*$/
/** An address, a version or a command, which the sentence before it leads to. */
const DETAIL = /^[ -~]+$|https?:\/\/|\d\.\d/

/** The sentences that say how to fix or mitigate a flaw. */
export function readFix(statements: Statement[]): Found[] {
  const kept: Found[] = []
  let [isAside, follows] = [false, false]
  for (const statement of statements) {
    const { field, label } = statement.entry
    const text = statement.text.replace(RUN_IN_HEADING, '').replace(RUN_IN_TAIL, '').trim()
    isAside = OTHER_SECTION.test(text) || (isAside && label === null && !HEADING.test(text))
    const isClean = !isAside && !ADVERT.test(text) && !HEADING.test(text) && !SIGN_OFF.test(text)
    const isStep =
      field === 'fix' && (ACTION.test(text) || (DETAIL.test(text) && (follows || label === 'fix')))
    const isLead: boolean = follows && field === 'fix' && /[：:]$/.test(text)
    const last = kept.at(-1)
    const wasKept: boolean = follows
    follows = isClean && (isStep || isLead || (field !== 'references' && ADVICE.test(text)))
    if (!follows) continue
    if (last && wasKept && /[：:，]$/.test(last.value) && DETAIL.test(text)) last.value += text
    else kept.push({ ...quote(statement), value: text })
  }
  return distinct(kept.filter(({ value }) => !/^.{0,12}[：:]$/.test(value)))
}

/** Of the safe versions, those that one can upgrade to: no whole branch, and none from before the flaw. */
export function listFixedVersions(unaffected: Found[], affected: Found[]): Found[] {
  const ends = affected.flatMap(({ value }) => toSpans(readLine(value).ranges)).flatMap(({ to }) => to ?? [])
  const isLater = (version: string): boolean =>
    ends.length === 0 || ends.some((end) => (compareWritten(version, end.version) ?? 0) >= 0)
  return distinct(
    unaffected.flatMap(({ value, passage }) => {
      const { name, ranges, isPatchLevel } = readLine(value)
      if (isPatchLevel) return { value, passage }
      return toSpans(ranges).flatMap(({ from, to }) => {
        const isRelease =
          from?.inclusive && (!to || to.version === from.version) && !from.version.endsWith('*')
        return isRelease && isLater(from.version) ? { value: `${name} ${from.version}`.trim(), passage } : []
      })
    }),
  )
}

const SETTING = '(?:开启|启用|打开|配置|设置|使用|暴露|部署|运行|安装|开放)'
const PRECONDITION = new RegExp(
  [
    '(?:利用|触发|攻击).{0,12}(?:前提|先决条件|前置条件)|(?:利用|触发)[该此本]?(?:漏洞)?(?:需要?|要求|必须)(?!注意)|漏洞的?(?:利用|触发)?(?:需要|依赖于?)(?!注意|修复|升级)',
    `(?:当|若|如果?|在)[^，。]{0,60}${SETTING}[^。]{0,80}(?:时|情况下)[，,]?[^。]{0,60}(?:攻击者|漏洞|影响)`,
    `(?:只有|仅当|仅在|仅影响|只影响)[^。]{0,60}${SETTING}|${SETTING}[^。]{0,80}才[会能可受]`,
    `[未没不]有?${SETTING}[^。]{0,60}不(?:会?受|存在)|默认(?:配置|情况)下?[^。]{0,30}不(?:会?受|存在)`,
    String.raw`\b(?:only (?:if|when)|exploitation requires|(?:vulnerable|affected|exploitable) (?:if|when))\b`,
  ].join('|'),
  'i',
)
const NO_CONDITION =
  /^(?:.{2,6}[：:] ?)?(?:暂?无(?:权限要求|需\S{0,6})?|未知|否|不需要\S{0,6}|默认配置|none|n\/a|[-/高中低])[。.]?$/i
/** The news that a sentence opens with. */
const NEWS = /^(?:近[日期]|\d{4}年)[^。]{0,120}?(?:监测到|发现|披露)[^，；]{0,100}[，；] ?/

/** What the notice says must hold for the flaw to be used. It is shown to people, and clears no host. */
export function readConditions(statements: Statement[]): Found[] {
  const labelled = statements.filter(({ entry }) => entry.field === 'conditions')
  const stated = statements.filter(
    ({ entry, text }) =>
      entry.field !== 'references' &&
      text.length < 300 &&
      PRECONDITION.test(text.replace(/在?默认(?:配置|设置)的?(?:情况)?下(?![^。]{0,30}不)/g, '')) &&
      !ADVERT.test(text) &&
      (entry.field !== 'fix' || /不(?:会?受|存在)|才会?受/.test(text)),
  )
  const said = labelled.filter(({ text }) => !NO_CONDITION.test(text))
  return distinct(
    (said.length > 0 ? said : stated.slice(0, 3)).map((each) => ({
      ...quote(each),
      value: each.text.replace(NEWS, ''),
    })),
  )
}
