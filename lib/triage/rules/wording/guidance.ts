import { type Phrase, verbatim } from '@/lib/base/language'
import { distinct, fold, listOf, type Maybe, present, quoted, sentences, stop } from '@/lib/base/text'
import { rangesOf } from '@/lib/evidence/model/describe-ranges'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import type { Topic, TriageCase } from '../case'
import { findPeriodStart } from '../searches/period'
import { countWithoutLibraries } from './comparison'
import { describeVector } from './cvss'
import { describeDay } from './dates'
import { type DetectionTool, toolLine } from './detection-tools'
import { listPublishedProducts, publicId, publishedRecord, weaknessOf } from './known'

const RECORD_SCOPE = {
  en: 'For a "no", write down what you examined and over which dates.',
  zh: '答“否”时，请写明检查了哪些记录、覆盖哪些日期。',
}

/** For each question, a few lines on what to check for this vulnerability, and where. */
export function buildGuidance(
  triage: TriageCase,
  detectionTools: DetectionTool[],
  timeZone: string,
): Record<Topic, Phrase[]> {
  const period = periodLine(triage, timeZone)
  const indicators = quoted({ en: 'Indicators typed in', zh: '已录入的攻击特征' }, triage.facts.indicators)
  const weakness = weaknessOf(triage)
  const vector = describeVector(publishedRecord(triage)?.scores[0]?.vector ?? null)
  const lines = (topic: Topic, ...own: Maybe<Phrase>[]): Phrase[] =>
    present([...own, ...detectionTools.map((tool) => toolLine(tool, topic, publicId(triage)))])
  return {
    asset: lines('asset', stateLine(triage), ...productLines(triage), libraryLine(triage), period, {
      en: 'A host that ran an affected version in that period counts, even if it has since been upgraded.',
      zh: '此期间运行过受影响版本、现已升级的主机也算在内。',
    }),
    exposure: lines(
      'exposure',
      vector && stop(vector),
      {
        en: 'Check port mappings, reverse proxies and firewall rules: a host is exposed if it is or was reachable from the internet or a network shared with others.',
        zh: '核对端口映射、反向代理和防火墙策略：从互联网或政务外网、专网等共用网络可达，或曾经可达，均算暴露。',
      },
      period,
    ),
    traces: lines(
      'traces',
      weakness && { en: `Look for ${weakness.logs.en}.`, zh: `重点查找${weakness.logs.zh}。` },
      indicators,
      !weakness &&
        !indicators && {
          en: "Nothing says what an attack looks like. Type in the weakness type or indicators from the notice or the vendor's advisory.",
          zh: '尚无可用的攻击特征，请根据通知或厂商公告录入漏洞类型或攻击特征。',
        },
      period,
      RECORD_SCOPE,
    ),
    compromise: lines(
      'compromise',
      weakness && {
        en: `Flaws of this type can lead to ${weakness.consequence.en}: check for signs of that.`,
        zh: `此类漏洞可导致${weakness.consequence.zh}，请核查有无相应迹象。`,
      },
      {
        en: 'Check for new accounts, files, scheduled tasks and outbound connections. Preserve the logs before changing anything.',
        zh: '检查新增的账号、文件、计划任务和异常外连；处置前先保全日志。',
      },
      indicators,
      period,
      RECORD_SCOPE,
    ),
    remediation: lines('remediation', ...fixLines(triage), {
      en: 'Answer "yes" only when every affected host is fixed. Restricting access or turning a feature off is a stopgap.',
      zh: '每台受影响主机都已修复才能答“是”；限制访问、关闭功能等只算临时缓解措施。',
    }),
  }
}

function stateLine({ intelligence }: TriageCase): Phrase | null {
  const state = intelligence?.record?.state
  if (state === 'REJECTED')
    return {
      en: 'The record was rejected or withdrawn, so nothing can rest on it.',
      zh: '该漏洞记录已被撤销，不能作为排查依据。',
    }
  if (state === 'RESERVED')
    return {
      en: 'The CVE id is only reserved, with no details yet.',
      zh: '该CVE编号仅为预留，尚未公布内容。',
    }
  return null
}

function libraryLine({ comparison }: TriageCase): Phrase | null {
  const count = countWithoutLibraries(comparison)
  if (count === 0) return null
  const hosts = hostCount(count)
  return {
    en: `Your answer also covers ${hosts.en} outside the table, for which the inventory lists no libraries. Search for the component there, ask the vendors, or import SBOMs.`,
    zh: `主机表之外，还有${hosts.zh}的台账未登记内含组件，回答时须一并考虑：请在主机上查找该组件、向厂商核实，或导入这些主机的SBOM。`,
  }
}

function productLines(triage: TriageCase): Phrase[] {
  const listed = listPublishedProducts(triage).map((product) => {
    const { zh, en } = rangesOf(product)
    return { en: `Affected versions of ${product.name}: ${en}.`, zh: `${product.name}的受影响版本：${zh}。` }
  })
  const lines = present([
    ...distinct(listed),
    quoted({ en: 'Product typed in', zh: '已录入的产品' }, triage.facts.product),
    quoted({ en: 'Affected versions typed in', zh: '已录入的受影响版本' }, triage.facts.versions),
  ])
  if (lines.length > 0) return lines
  return [
    {
      en: "The affected products and versions are not known. Type them in from the notice or the vendor's advisory.",
      zh: '尚不清楚受影响的产品和版本，请根据通知或厂商公告录入。',
    },
  ]
}

function periodLine(triage: TriageCase, timeZone: string): Phrase {
  const start = findPeriodStart(triage, timeZone)
  if (!start?.isKnown) {
    return {
      en: 'The date of disclosure is not known: go back as far as your records do.',
      zh: '漏洞公开日期不明，请回溯到现存最早的记录。',
    }
  }
  const [day, { event }] = [describeDay(start.day, timeZone), start]
  return sentences(
    {
      en: `Cover the period from ${day.en} (${event.en}) to now.`,
      zh: `核查时段：${day.zh}（${event.zh}）至今。`,
    },
    triage.intelligence?.kevEntry && {
      en: 'It is known to be exploited, and attacks may have begun earlier.',
      zh: '该漏洞已遭在野利用，攻击可能更早开始。',
    },
  )
}

function fixLines(triage: TriageCase): Phrase[] {
  const upgrades = listPublishedProducts(triage)
    .filter((product) => product.fixedIn.length > 0)
    .map(({ name, fixedIn }) => {
      const { zh, en } = listOf(fixedIn.map((version) => verbatim(fold(version))))
      return {
        en: `Upgrade ${name} to the fix for its branch: ${en}.`,
        zh: `将${name}升级至所在分支的修复版本：${zh}。`,
      }
    })
  const lines = present([
    ...distinct(upgrades),
    quoted({ en: 'Fix typed in', zh: '已录入的修复方法' }, triage.facts.fix),
  ])
  if (lines.length > 0) return lines
  return [
    {
      en: "No fixed version is known. Check the vendor's advisory and type the fix in.",
      zh: '尚不清楚修复版本，请查阅厂商公告并录入修复方法。',
    },
  ]
}
