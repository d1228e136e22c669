import { type Phrase, verbatim } from '@/lib/base/language'
import {
  distinct,
  fold,
  hostCount,
  listOf,
  type Maybe,
  present,
  quoted,
  quotedLines,
  say,
  sentences,
  stop,
} from '@/lib/base/text'
import { rangesOf } from '@/lib/evidence/model/describe-ranges'
import type { Topic, TriageCase } from './case'
import { countWithoutLibraries } from './wording/comparison'
import { describeVector } from './wording/cvss'
import { dayOf, describeDay } from './wording/dates'
import { type DetectionTool, toolLine } from './wording/detection-tools'
import { productsOf, publicId, publishedRecord, weaknessOf } from './wording/known'

export type { DetectionTool }

const RECORD_SCOPE = say(
  '答“否”时，请写明检查了哪些记录、覆盖哪些日期。',
  'For a "no", write down what you examined and over which dates.',
)

/** For each question, a few lines on what to check for this vulnerability, and where. */
export function buildGuidance(
  triage: TriageCase,
  detectionTools: DetectionTool[],
  timeZone: string,
): Record<Topic, Phrase[]> {
  const period = periodLine(triage, timeZone)
  const indicators = quoted(say('已录入的攻击特征', 'Indicators typed in'), triage.facts.indicators)
  const weakness = weaknessOf(triage)
  const vector = describeVector(publishedRecord(triage)?.scores[0]?.vector ?? null)
  const lines = (topic: Topic, ...own: Maybe<Phrase>[]): Phrase[] =>
    present([...own, ...detectionTools.map((tool) => toolLine(tool, topic, publicId(triage)))])
  return {
    asset: lines(
      'asset',
      stateLine(triage),
      ...productLines(triage),
      libraryLine(triage),
      period,
      say(
        '此期间运行过受影响版本、现已升级的主机也算在内。',
        'A host that ran an affected version in that period counts, even if it has since been upgraded.',
      ),
    ),
    exposure: lines(
      'exposure',
      vector && stop(vector),
      say(
        '核对端口映射、反向代理和防火墙策略：从互联网或政务外网、专网等共用网络可达，或曾经可达，均算暴露。',
        'Check port mappings, reverse proxies and firewall rules: a host is exposed if it is or was reachable from the internet or a network shared with others.',
      ),
      period,
    ),
    traces: lines(
      'traces',
      weakness && say(`重点查找${weakness.logs.zh}。`, `Look for ${weakness.logs.en}.`),
      indicators,
      !weakness &&
        !indicators &&
        say(
          '尚无可用的攻击特征，请根据通知或厂商公告录入漏洞类型或攻击特征。',
          "Nothing says what an attack looks like. Type in the weakness type or indicators from the notice or the vendor's advisory.",
        ),
      period,
      RECORD_SCOPE,
    ),
    compromise: lines(
      'compromise',
      weakness &&
        say(
          `此类漏洞可导致${weakness.consequence.zh}，请核查有无相应迹象。`,
          `Flaws of this type can lead to ${weakness.consequence.en}: check for signs of that.`,
        ),
      say(
        '检查新增的账号、文件、计划任务和异常外连；处置前先保全日志。',
        'Check for new accounts, files, scheduled tasks and outbound connections. Preserve the logs before changing anything.',
      ),
      indicators,
      period,
      RECORD_SCOPE,
    ),
    remediation: lines(
      'remediation',
      ...fixLines(triage),
      say(
        '每台受影响主机都已修复才能答“是”；限制访问、关闭功能等只算临时缓解措施。',
        'Answer "yes" only when every affected host is fixed. Restricting access or turning a feature off is a stopgap.',
      ),
    ),
  }
}

function stateLine({ intelligence }: TriageCase): Phrase | null {
  const state = intelligence?.record?.state
  if (state === 'REJECTED')
    return say(
      '该漏洞记录已被撤销，不能作为排查依据。',
      'The record was rejected or withdrawn, so nothing can rest on it.',
    )
  if (state === 'RESERVED')
    return say('该CVE编号仅为预留，尚未公布内容。', 'The CVE id is only reserved, with no details yet.')
  return null
}

function libraryLine({ comparison }: TriageCase): Phrase | null {
  const count = countWithoutLibraries(comparison)
  if (count === 0) return null
  const hosts = hostCount(count)
  return say(
    `主机表之外，还有${hosts.zh}的台账未登记内含组件，回答时须一并考虑：请在主机上查找该组件、向厂商核实，或导入这些主机的SBOM。`,
    `Your answer also covers ${hosts.en} outside the table, for which the inventory lists no libraries. Search for the component there, ask the vendors, or import SBOMs.`,
  )
}

function productLines(triage: TriageCase): Phrase[] {
  const listed = productsOf(triage).map((product) => {
    const { zh, en } = rangesOf(product)
    return say(`${product.name}的受影响版本：${zh}。`, `Affected versions of ${product.name}: ${en}.`)
  })
  const lines = present([
    ...distinct(listed),
    quotedLines(say('已录入的产品', 'Product typed in'), triage.facts.product),
    quotedLines(say('已录入的受影响版本', 'Affected versions typed in'), triage.facts.versions),
  ])
  if (lines.length > 0) return lines
  return [
    say(
      '尚不清楚受影响的产品和版本，请根据通知或厂商公告录入。',
      "The affected products and versions are not known. Type them in from the notice or the vendor's advisory.",
    ),
  ]
}

function periodLine(triage: TriageCase, timeZone: string): Phrase {
  const [disclosed, listed] = [
    publishedRecord(triage)?.publishedAt,
    triage.intelligence?.kevEntry?.addedOn,
  ].map((date) => (date ? dayOf(date, timeZone) : null))
  const [since] = present([disclosed, listed]).sort()
  if (!since) {
    return say(
      '漏洞公开日期不明，请回溯到现存最早的记录。',
      'The date of disclosure is not known: go back as far as your records do.',
    )
  }
  const day = describeDay(since, timeZone)
  const event = since === disclosed ? say('漏洞公开', 'disclosure') : say('列入KEV目录', 'listing in KEV')
  return sentences(
    say(`核查时段：${day.zh}（${event.zh}）至今。`, `Cover the period from ${day.en} (${event.en}) to now.`),
    listed
      ? say(
          '该漏洞已遭在野利用，攻击可能更早开始。',
          'It is known to be exploited, and attacks may have begun earlier.',
        )
      : null,
  )
}

function fixLines(triage: TriageCase): Phrase[] {
  const upgrades = productsOf(triage)
    .filter((product) => product.fixedIn.length > 0)
    .map(({ name, fixedIn }) => {
      const { zh, en } = listOf(fixedIn.map((version) => verbatim(fold(version))))
      return say(
        `将${name}升级至所在分支的修复版本：${zh}。`,
        `Upgrade ${name} to the fix for its branch: ${en}.`,
      )
    })
  const lines = present([
    ...distinct(upgrades),
    quoted(say('已录入的修复方法', 'Fix typed in'), triage.facts.fix),
  ])
  if (lines.length > 0) return lines
  return [
    say(
      '尚不清楚修复版本，请查阅厂商公告并录入修复方法。',
      "No fixed version is known. Check the vendor's advisory and type the fix in.",
    ),
  ]
}
