import type { Phrase } from '@/lib/base/language'
import { type FindingQuestion, TOPICS, type Topic, type TriageCase } from '@/lib/triage/rules/case'
import { allHosts, listParts } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC } from '@/lib/triage/rules/verdict/facts'
import { type Gate, tally } from '@/lib/workflow/gate-result'
import { findPassage, findSection, type ReportSubject } from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

const PLACES: Record<Topic, { name: Phrase; at: RegExp }> = {
  asset: { name: { en: 'assets', zh: '资产情况' }, at: /资产情况。|\d Assets\./ },
  exposure: { name: { en: 'exposure', zh: '暴露情况' }, at: /暴露情况。|\d Exposure\./ },
  traces: { name: { en: 'traces of attack', zh: '攻击痕迹' }, at: /攻击痕迹。|\d Traces of attack\./ },
  compromise: { name: { en: 'compromise', zh: '入侵情况' }, at: /入侵情况。|\d Compromise\./ },
  remediation: { name: { en: 'remediation', zh: '处置整改情况' }, at: /处置整改|Remediation/ },
}
const EXPLOITATION = { en: 'exploitation in the wild', zh: '在野利用情况' }
const SEVERITY = { en: 'severity', zh: '危害等级' }
const LEVEL = { en: 'the risk level', zh: '风险等级' }

const CITES = {
  person: /(人员|analyst).*\d{4}/i,
  hosts: /主机清单|host list/i,
  exploitation:
    /(KEV|记录|通知|录入)[^。]*已遭在野利用|(KEV|record|notice)[^\n]*(is (being )?exploited|notes exploitation)/i,
  severity: /CVSS|通知将|危害级别|notice rates|rates it/i,
}
const OPEN = /尚未核实|not been verified/i
const RULED_OUT = /不适用|not applicable/i

export const SOURCES_GATE: Gate<ReportSubject> = {
  ...GATE_HEADINGS.sources,
  check({ triage, model }) {
    const { facts } = assess(triage)
    const basics = findSection(model, /漏洞基本情况|The vulnerability/) ?? ''
    return tally([
      ...TOPICS.map((topic) => {
        const text = (topic === 'remediation' ? findSection : findPassage)(model, PLACES[topic].at)
        return checkFinding(triage, topic, text)
      }),
      ...(facts.exploited === 'yes' ? [!CITES.exploitation.test(basics) && unsourced(EXPLOITATION)] : []),
      ...(facts.severe === 'unknown' ? [] : [!CITES.severity.test(basics) && unsourced(SEVERITY)]),
      !findPassage(model, /风险研判|Risk assessment/)?.trim() && unsourced(LEVEL),
      ...answered(triage).map(checkAnswer),
    ])
  },
  good: () => sampleReport(),
  bad: () => sampleReport((text) => text.replace('经分析人员于2026年4月23日核查，', '')),
}

function checkFinding(triage: TriageCase, topic: Topic, text: string | null): Phrase | false {
  const { name } = PLACES[topic]
  const { facts } = assess(triage)
  if (text === null) return { en: `The report has no finding on ${name.en}.`, zh: `报告缺少${name.zh}。` }
  // Only the first sentence: what people typed comes after it, and may say anything.
  const [statement = ''] = text.split(/。|\. /)
  if (RULED_OUT.test(statement) && topic !== 'asset' && facts.affected === 'no') return false
  // With nothing affected there is nothing to fix, though a unit may have answered all the same.
  const isMoot = topic === 'remediation' && facts.affected === 'no' && !OPEN.test(text)
  if (facts[FACT_OF_TOPIC[topic]] === 'unknown' && !isMoot) {
    return (
      !OPEN.test(text) && {
        en: `Nothing settles ${name.en}, yet the report does not call it unverified.`,
        zh: `${name.zh}没有任何依据，报告却未注明尚未核实。`,
      }
    )
  }
  const hasAnswer = answered(triage).some((each) => each.topic === topic)
  const cited =
    (hasAnswer && CITES.person.test(statement)) ||
    (allHosts(triage).length > 0 && CITES.hosts.test(statement))
  return !cited && unsourced(name)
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
