import type { Phrase } from '@/lib/base/language'
import { summarizeFlaw } from '@/lib/report/compose/flaws'
import type { ReportModel } from '@/lib/report/document/model'
import { type FindingQuestion, TOPICS, type Topic, type TriageCase } from '@/lib/triage/rules/case'
import { allHosts, listParts } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC, type Facts, worstFacts } from '@/lib/triage/rules/verdict/facts'
import { type Gate, tally } from '@/lib/workflow/gate-result'
import {
  about,
  findOpening,
  findPassage,
  findRows,
  findSection,
  listTriages,
  type ReportSubject,
} from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

const PLACES: Record<Topic, { name: Phrase; at: RegExp }> = {
  asset: { name: { en: 'assets', zh: '资产情况' }, at: /资产情况。|\d Assets\./ },
  exposure: { name: { en: 'exposure', zh: '暴露情况' }, at: /暴露情况[、。]|\d Exposure\b/ },
  traces: { name: { en: 'traces of attack', zh: '攻击痕迹' }, at: /攻击痕迹[、。]|Traces of attack/ },
  compromise: { name: { en: 'compromise', zh: '入侵情况' }, at: /入侵情况。|Compromise\./ },
  remediation: { name: { en: 'remediation', zh: '处置整改情况' }, at: /处置整改|Remediation/ },
}
const EXPLOITATION = { en: 'exploitation in the wild', zh: '在野利用情况' }
const SEVERITY = { en: 'severity', zh: '危害等级' }
const LEVEL = { en: 'the risk level', zh: '风险等级' }

const CITES = {
  person: /\d+月\d+日(核查|.*答复)|(confirmed on|answered|answer of) /,
  replies: /依据本级核查|据核查反馈|rest on our own checks|By the answers given/,
  nil: /(核查|逐一)确认|据(核查人员|本级及各单位)答复|checked our systems/,
  hosts: /主机清单|host list/i,
  exploitation:
    /(KEV|记录|通知|分析人员)[^。]*已遭在野利用|在野利用（|(KEV|record|notice|analysts)[^\n]*(is (being )?exploited|notes exploitation)|exploited \(/i,
  severity: /CVSS|通知将|危害级别|[危重]（|is rated|rates it|(critical|high|medium|low) \(/i,
}
const OPEN = /尚未核实|not been verified/i
const FINDINGS = /、排查结果|\d\. Findings/
const FINDING_OF = {
  affected: /^(受影响|affected)/,
  fixed: /^(已修复|fixed)/,
  under_investigation: /^(尚未核实|not verified)/,
  not_affected: /^(不受影响|not affected)/,
}
const FLAW_TABLE = /漏洞排查情况汇总表|Summary of the vulnerabilities/

export const SOURCES_GATE: Gate<ReportSubject> = {
  ...GATE_HEADINGS.sources,
  check(subject) {
    const triages = listTriages(subject).map(({ triage }) => triage)
    return tally([
      ...(findSection(subject.model, FINDINGS) === null ? checkNil(subject) : checkSections(subject)),
      ...triages.flatMap(answered).map(checkAnswer),
    ])
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('经分析人员于2026年4月23日核查，', '')),
}

/** A report with no findings section says that nothing is affected, so that must be so of every flaw. */
function checkNil(subject: ReportSubject): (Phrase | false)[] {
  const { name } = PLACES.asset
  return [
    !CITES.nil.test(findOpening(subject.model).join()) && unsourced(name),
    ...subject.items
      .map(summarizeFlaw)
      .map(
        ({ verdict, shortName }) =>
          verdict.status !== 'not_affected' && about(subject, { name: shortName }, lacking(name)),
      ),
  ]
}

function checkSections(subject: ReportSubject): (Phrase | false)[] {
  const { items, model, wording } = subject
  const flaws = listTriages(subject).map((flaw) => ({ ...flaw, ...assess(flaw.triage) }))
  const rows = findRows(model, FLAW_TABLE)
  const triages = flaws.map(({ triage }) => triage)
  const whole = worstFacts(flaws.map(({ facts }) => facts))
  const topics = TOPICS.filter((topic) => topic !== 'asset' || items.length === 1)
  // With no triage there is nothing to source, and the completeness notice says so.
  if (flaws.length === 0) return [false]
  return [
    items.length > 1 &&
      !CITES.replies.test(findSection(model, FINDINGS) ?? '') &&
      unsourced(PLACES.asset.name),
    ...topics.map((topic) => checkFinding(model, triages, whole, topic)),
    ...flaws.flatMap(({ facts, verdict, ...flaw }) => {
      const row = rows[flaw.number - 1]
      const basics = row?.(/危害程度|Severity/) ?? findSection(model, /漏洞基本情况|The vulnerabilit/) ?? ''
      const isTold = !wording?.omit.includes('basics')
      const finding = row?.(/排查结论|Finding/) ?? ''
      return [
        ...(items.length > 1
          ? [!verdict.incident && !FINDING_OF[verdict.status].test(finding) && lacking(PLACES.asset.name)]
          : []),
        ...(isTold && facts.exploited === 'yes'
          ? [!CITES.exploitation.test(basics) && unsourced(EXPLOITATION)]
          : []),
        ...(isTold && facts.severe !== 'unknown'
          ? [!CITES.severity.test(basics) && unsourced(SEVERITY)]
          : []),
      ].map((failure) => failure && about(subject, flaw, failure))
    }),
    !findPassage(model, /风险研判|Risk assessment/)?.trim() && unsourced(LEVEL),
  ]
}

function checkFinding(model: ReportModel, triages: TriageCase[], facts: Facts, topic: Topic): Phrase | false {
  const { name, at } = PLACES[topic]
  const text = (topic === 'remediation' ? findSection : findPassage)(model, at)
  const fact = facts[FACT_OF_TOPIC[topic]]
  // With nothing affected the other questions are not put, though somebody may have answered all the same.
  const isMoot = topic !== 'asset' && facts.affected === 'no' && fact !== 'yes'
  if (text === null) return !isMoot && lacking(name)
  if (fact === 'unknown') {
    return (
      !OPEN.test(text) && {
        en: `Nothing settles ${name.en}, yet the report does not call it unverified.`,
        zh: `${name.zh}没有任何依据，报告却未注明尚未核实。`,
      }
    )
  }
  // Only the first sentence: what people typed comes after it, and may say anything.
  const [statement = ''] = text.split(/。|\. /)
  const [lead = ''] = (topic === 'remediation' ? statement : (findSection(model, FINDINGS) ?? '')).split('\n')
  const hasAnswer = triages.flatMap(answered).some((each) => each.topic === topic)
  const hasHosts = triages.some((triage) => allHosts(triage).length > 0)
  const cited =
    (hasAnswer && CITES.person.test(statement)) ||
    (hasHosts && CITES.hosts.test(statement)) ||
    ((hasAnswer || hasHosts) && CITES.replies.test(lead))
  return !cited && unsourced(name)
}

function lacking({ en, zh }: Phrase): Phrase {
  return { en: `The report lacks the finding on ${en}.`, zh: `报告缺少${zh}。` }
}

function answered(triage: TriageCase): FindingQuestion[] {
  return listParts(triage).flatMap((part) => part.triage.questions.filter(({ answer }) => answer))
}

function checkAnswer({ subject, answer }: FindingQuestion): Phrase | false {
  if (answer?.by.trim() && !Number.isNaN(Date.parse(answer.at))) return false
  return {
    en: `The answer on “${subject.en}” lacks who gave it, or when.`,
    zh: `关于“${subject.zh}”的答复缺少答复人或时间。`,
  }
}

function unsourced({ en, zh }: Phrase): Phrase {
  return { en: `The conclusion on ${en} names no source.`, zh: `关于${zh}的结论未注明来源。` }
}
